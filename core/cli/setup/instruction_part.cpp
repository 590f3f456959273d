// The part that gives the model the prefix canary's rule, in CLAUDE.md or beside AGENTS.md.
#include "cli/setup/parts.hpp"

namespace canary::cli {
namespace {

void erase_last(std::string& text, const std::string& part) {
  if (const size_t at = text.rfind(part); at != std::string::npos) text.erase(at, part.size());
}

}  // namespace

TextFile& instruction_file(Plan& plan) {
  std::string theirs = plan.memory.text;
  erase_last(theirs, plan.record["instruction"].text());
  const bool only_ours =
      theirs.empty() && (!plan.memory.original || plan.record["created"].has(plan.memory.path));
  return only_ours && plan.installer.needs_spare_instruction_file(plan.project) ? plan.rule_file
                                                                                : plan.memory;
}

void plan_instruction(Plan& plan, bool wanted) {
  const std::string added = plan.record["instruction"].text();
  const auto has_it = [&](const TextFile& file) {
    return !added.empty() && text::contains(file.text, added);
  };
  TextFile& old = has_it(plan.rule_file) ? plan.rule_file : plan.memory;
  const auto take_out = [&] {
    erase_last(old.text, added);
    plan.record.remove("instruction");
  };
  if (!wanted) return plan.step("Take the canary instruction out of " + old.path, take_out);

  const std::string rule = current_instruction(plan);
  TextFile& file = instruction_file(plan);
  if (has_it(file) && text::contains(added, file.fitted("\n" + rule + "\n"))) return;
  const std::string change = has_it(file)  ? "Replace the canary instruction in "
                             : has_it(old) ? text::format("Move the canary instruction from {} to ", old.path)
                                           : "Add to ";
  plan.step(text::format("{}{}: {}", change, file.path, rule), [&] {
    take_out();
    if (text::contains(file.text, rule)) return;
    const std::string section = file.fitted(text::format("{}## Canary Instruction\n{}\n", file.gap(), rule));
    file.text += section;
    plan.record.field("instruction") = section;
  });
}

}  // namespace canary::cli
