// What the installer can add. Each first takes back what it added before, so "no" is how it is undone.
#pragma once

#include "cli/setup/plan.hpp"

namespace canary::cli {

// It copies the program under `prefix`. Without one, it does so only if the program's folder will not last.
void plan_program(Plan& plan, std::string prefix);
void plan_program_removed(Plan& plan, bool wanted);

// It gives a file of the mod that is no longer as an install wrote it.
std::optional<std::string> changed_mod_file();

void plan_mod(Plan& plan, bool wanted);  // It comes before the hooks, since it can take the place of one.
void plan_hooks(Plan& plan, bool wanted);
void plan_slash_command(Plan& plan, bool wanted);
void plan_daemon(Plan& plan, bool wanted);
void plan_lost_daemon(Plan& plan);
void plan_status_line(Plan& plan, bool wanted, bool drop_old_bird);
void plan_auto_compact(Plan& plan, int64_t percent);  // A percent of 0 is the client's default.
void plan_instruction(Plan& plan, bool wanted);
void plan_pattern(Plan& plan, const std::string& pattern);
void plan_import(Plan& plan);
void plan_config_undone(Plan& plan);
void plan_old_tools_off(Plan& plan);
void plan_backups_moved(Plan& plan);

bool has_bird(const Plan& plan);
bool has_old_tools(const Plan& plan);
std::string current_pattern(const Plan& plan);
std::string current_instruction(const Plan& plan);

// A new CLAUDE.md would make the client drop every AGENTS.md of the project, which a rule file does not.
TextFile& instruction_file(Plan& plan);

}  // namespace canary::cli
