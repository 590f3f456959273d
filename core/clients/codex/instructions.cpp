#include "clients/codex/instructions.hpp"

#include "clients/codex/settings.hpp"
#include "clients/reading.hpp"
#include "os/files.hpp"
#include "util/fields.hpp"
#include "util/strings.hpp"

namespace canary::codex {
namespace {

// Codex gives the model this many bytes of a project's files, unless its config says otherwise.
constexpr int64_t usual_room = 32'768;

// The first of these counts. In a project it does so even if it is empty.
std::string first_file(const std::string& folder, const Value& fallback_names) {
  std::vector<std::string> paths{folder + "/AGENTS.override.md", folder + "/AGENTS.md"};
  for (const auto& [_, name] : fallback_names) paths.push_back(folder + "/" + name.text());
  const auto found = std::ranges::find_if(paths, [&](const std::string& path) {
    const auto info = os::file_info(path);
    return info && (info->size > 0 || folder != home());
  });
  return found == paths.end() ? paths[1] : *found;
}

}  // namespace

std::string instruction_file_in(const std::string& folder) {
  return first_file(folder, {});
}

std::vector<Instructions> instruction_files(const std::string& project, int64_t started) {
  std::vector<Instructions> files;
  const auto add = [&](const std::string& path, size_t room) {
    const auto info = os::file_info(path);
    const std::string text = info ? text_if_readable(path).substr(0, room) : "";
    if (info && !text.empty() && (started == 0 || info->modified <= started))
      files.push_back({text::mended(text::trim(text)), "file", path});
    return text.size();
  };
  add(instruction_file_in(home()), std::string::npos);

  const Value config = effective_config(project);
  if (const Value& own = config["developer_instructions"]; own.is_text())
    files.push_back({own.text(), "file", home() + "/config.toml"});
  if (trust_in_project(config, project) == "untrusted") return files;
  const Value markers =
      config["project_root_markers"].is_list() ? config["project_root_markers"] : Value::list({".git"});
  const Value& limit = config["project_doc_max_bytes"];
  auto room = static_cast<size_t>(limit.null() ? usual_room : limit.integer());
  for (const std::string& folder : folders_down_to(project, from_value<std::vector<std::string>>(markers)))
    room -= add(first_file(folder, config["project_doc_fallback_filenames"]), room);
  return files;
}

// Codex joins the files without their names. Those that are unchanged on disk get their names back.
std::vector<Instructions> instructions_in(std::string_view message) {
  const bool is_old = message.starts_with("<user_instructions>");
  if (!is_old && !message.starts_with("# AGENTS.md instructions")) return {};
  const std::string folder(between(" for ", "\n", message.substr(0, message.find('\n') + 1)));
  std::string rest(is_old ? between("<user_instructions>", "</user_instructions>", message)
                          : between("<INSTRUCTIONS>", "</INSTRUCTIONS>", message));

  std::vector<Instructions> given;
  std::optional<std::string> unclaimed;
  if (!folder.empty()) unclaimed = folder + "/AGENTS.md";
  for (Instructions& file : instruction_files(folder, 0)) {
    const size_t at = rest.find(file.text);
    if (at == std::string::npos) continue;
    rest.erase(at, file.text.size());
    if (file.path == unclaimed) unclaimed.reset();
    given.push_back(std::move(file));
  }
  rest = text::replace(rest, "--- project-doc ---", "");
  if (!text::trim(rest).empty()) given.push_back({std::string(text::trim(rest)), "file", unclaimed});
  return given;
}

}  // namespace canary::codex
