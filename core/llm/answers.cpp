#include "llm/answers.hpp"

#include "config/paths.hpp"
#include "config/stored.hpp"
#include "llm/usage.hpp"
#include "util/sha256.hpp"

namespace canary::llm {
namespace {

constexpr int answer_version = 1;

std::string path_of(const std::string& model, const Question& question) {
  return paths::answers() + "/" + sha256(model + to_json(to_value(question))) + ".json";
}

}  // namespace

std::optional<Value> known_answer(const std::string& model, const Question& question) {
  const Value stored = load_stored(path_of(model, question), answer_version);
  return stored.null() ? std::nullopt : std::optional(stored["answer"]);
}

Value ask_and_keep(const Model& model, const Question& question, const std::string& detector) {
  Answer answer = model.ask(question);
  note_usage({.tokens = answer.tokens}, detector);
  save_stored(path_of(model.identity(), question), answer_version, Value::table({{"answer", answer.value}}));
  return std::move(answer.value);
}

}  // namespace canary::llm
