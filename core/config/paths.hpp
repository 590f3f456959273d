// Where canary keeps things.
#pragma once

#include <string>
#include <vector>

namespace canary::paths {

std::string home();  // $CLAUDE_CONFIG_DIR, else ~/.claude
std::string data();  // home()/canary
std::string data(const std::string& home);
std::string config();  // $CANARY_CONFIG, else home()/canary.toml; it need not exist
std::string project(const std::string& fallback = ".");  // $CLAUDE_PROJECT_DIR, else `fallback`
std::string project_config(const std::string& project);
std::string transcripts();  // a folder per project
std::string log();
std::string sessions();
std::string user_languages();
std::string user_plugins();
std::vector<std::string> plugin_folders();  // $CANARY_PLUGIN_PATH, the user's, canary's own
std::string bundled_plugins();              // relative to the program, so an install can be moved
std::string bundled_plugins(const std::string& program_folder);

}  // namespace canary::paths
