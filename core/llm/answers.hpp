// The answers that detectors have had, so that no question is paid for twice.
#pragma once

#include <optional>
#include <string>

#include "llm/model.hpp"

namespace canary::llm {

// `model` is a Model's identity().
std::optional<Value> known_answer(const std::string& model, const Question& question);

// It asks, counts the tokens for this detector, and keeps the answer. It throws as Model::ask() does.
Value ask_and_keep(const Model& model, const Question& question, const std::string& detector);

}  // namespace canary::llm
