// Each command returns its exit status, or throws an error that main prints.
#pragma once

#include <string>
#include <vector>

#include "cli/setup/options.hpp"

namespace canary::cli {

struct ScanOptions {
  std::vector<std::string> paths;
  bool json = false;
  std::string html;
  std::optional<std::string> since;
  bool findings = false;
  bool review = false;
  bool yes = false;
  std::string config;
  std::vector<std::string> detectors;
  std::string fail_on;
};

struct StatusOptions {
  bool json = false;
  bool watch = false;
  std::optional<std::string> session_id;
  std::optional<std::string> since;
};

struct LearnOptions {
  std::vector<std::string> files;
  bool yes = false;
  bool dry_run = false;
};

struct PackOptions {
  std::string word = {};  // It is a pack's source or its name.
  bool yes = false;
  bool with_sinks = false;
};

struct MuteOptions {
  std::vector<std::string> detectors;
  std::optional<std::string> time;
  std::string session_id;
};

void hook(const std::vector<std::string_view>& words) noexcept;
int mod();
int statusline(const std::vector<std::string_view>& words) noexcept;
int scan(const ScanOptions& options);
int watch();
int daemon(const std::string& action);
int status(const StatusOptions& options);
int handoff(const std::string& action, const std::string& session_id, const std::string& receiver);
int mute(const MuteOptions& options);
int unmute(const MuteOptions& options);
int reset(const std::string& session_id);
int pin(const std::vector<std::string>& words, bool for_project);
int rotate_token();
int validate(const std::string& file);
int test(const std::string& file);
int list_rules(const std::vector<std::string>& files, const std::string& format);
int learn_rules(const LearnOptions& options);
int try_rules(const std::vector<std::string>& words, bool is_powershell);
int plugins(const std::string& format);
int notify(const std::string& sink);
int create(const std::string& role, const std::string& name, bool python);
int add_pack(const PackOptions& options);
int remove_packs(const PackOptions& options);
// It fetches the packs that this text of a config names. If one fails, it throws and stores none.
void fetch_pinned_packs(const std::string& config, std::string_view content);
int trust_project(bool revoke);
int doctor();
int install(SetupOptions options);
int uninstall(const SetupOptions& options);
int demo();

// Parses the command line and runs its command.
int dispatch(int argc, char** argv);

}  // namespace canary::cli
