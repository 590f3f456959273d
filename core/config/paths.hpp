// Where canary keeps things.
#pragma once

#include <string>
#include <vector>

namespace canary::paths {

std::string home();  // It is $CLAUDE_CONFIG_DIR, or else ~/.claude.
std::string data();  // It is the folder "canary" in there.
std::string data(const std::string& home);
std::string config();  // It is $CANARY_CONFIG, or else canary.toml in home(). It need not exist.
std::string project(const std::string& fallback = ".");  // It is $CLAUDE_PROJECT_DIR, or else `fallback`.
void forget_project();  // It unsets that variable, also for the programs that this one starts.
std::string project_config(const std::string& project);
std::string log();
std::string sessions();
std::string handoffs();
std::string answers();
std::string running_hooks();
std::string last_good_configs();
std::string backups();
std::string packs();
std::string user_languages();
std::string user_plugins();
std::vector<std::string> plugin_folders();  // They are searched in this order.
std::string bundled_plugins();              // It is relative to the program, so that an install can be moved.
std::string bundled_plugins(const std::string& program_folder);

// It says what to do if the program has been parted from its plugins, and else gives "".
std::string bundled_plugins_problem();

}  // namespace canary::paths
