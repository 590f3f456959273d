#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/packs/build.hpp"
#include "config/built_in.hpp"
#include "config/pack_file.hpp"
#include "config/paths.hpp"
#include "config/program.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

// PowerShell 5 has no &&.
std::string build_steps() {
  std::string generator;
  for (const std::string& word : cmake_generator())
    generator += text::contains(word, " ") ? " \"" + word + "\"" : " " + word;
  return text::format(
      "cmake -S . -B build{0}{1}cmake --build build{1}ctest --test-dir build --output-on-failure", generator,
      pathname::on_windows ? "\n    " : " && ");
}

// A pack holds no path of this machine, so its CMakeLists.txt looks for the SDK beside the canary on the
// PATH.
bool is_sdk_on_path() {
  const auto found = os::find_program("canary");
  return found && os::file_info(os::parent_of(os::parent_of(os::real_path(*found))) + "/lib/cmake/canary");
}

}  // namespace

int create(const std::string& role, const std::string& name, bool python) {
  if (python && role != "detector") {
    throw std::runtime_error(
        "--python works only for a detector. To use a script as a sink, set type = \"exec\" and its command "
        "under [sinks.NAME] in canary.toml");
  }
  if (!is_plain_name(name)) {
    throw std::runtime_error("a name is a letter, then letters, digits, _ or -; such as no_apologies");
  }
  if (os::file_info(text::format("{}/{}{}", paths::bundled_plugins(), name, pathname::plugin_ending)))
    throw std::runtime_error(
        text::format("canary has a plugin named {}, which yours would replace; choose another name", name));
  if (os::file_info(name))
    throw std::runtime_error(text::format("./{} is already there; choose another name", name));

  const Value fields = Value::table(
      {{"name", name}, {"build", build_steps()}, {"python", pathname::on_windows ? "python" : "python3"}});
  const auto filled = [&](const char* file) {
    return text::expand(built_in(text::format("config/templates/{}/{}.in", python ? "python" : role, file)),
                        fields);
  };
  for (const char* file : {"canary.toml", "README.md"})
    os::write_file(text::format("{}/{}", name, file), filled(file));
  os::write_file(name + "/.gitignore", python ? "__pycache__/\n" : "/build/\n");
  if (python) {
    // A script named after the detector could hide one of Python's own modules, such as `token`.
    os::write_file(text::format("{}/detector.py", name), filled("detector.py"));
  } else {
    os::write_file(text::format("{}/CMakeLists.txt", name), filled("CMakeLists.txt"));
    os::write_file(text::format("{}/{}.cpp", name, name), filled("plugin.cpp"));
  }
  print(text::format("Wrote ./{}. Its README says:\n\n{}", name, text::trim(filled("README.md"))));
  if (!python && !is_sdk_on_path()) {
    print(text::format("\nTo build it by hand, give the first cmake this too: {}",
                       text::shell_quote("-Dcanary_ROOT=" + program::lasting_folder())));
  }
  return 0;
}

}  // namespace canary::cli
