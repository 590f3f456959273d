// Lines for a person. What they quote may come from anywhere, so control characters are taken out.
#pragma once

#include <functional>
#include <string>

namespace canary::cli {

void print(std::string_view line);
void print_error(std::string_view line);

// It prints the bytes as they are, for a program to read.
void print_raw(std::string_view bytes);

// These throw if there is no answer to be had. ask() goes on until `problem_with` gives "" for the answer.
bool confirm(std::string_view question, bool usual = true);
std::string ask(std::string_view question, const std::string& fallback,
                const std::function<std::string(const std::string&)>& problem_with);

}  // namespace canary::cli
