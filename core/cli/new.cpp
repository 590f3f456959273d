#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/built_in.hpp"
#include "config/paths.hpp"
#include "config/program.hpp"
#include "os/files.hpp"
#include "util/json.hpp"
#include "util/pattern.hpp"
#include "util/strings.hpp"

namespace canary::cli {

int create(const std::string& role, const std::string& name, bool python) {
  using text::join;
  if (python && role != "detector") {
    throw std::runtime_error(
        "--python works only for a detector. To use a script as a sink, set type = \"exec\" and its command "
        "under [sinks.NAME] in canary.toml");
  }
  if (first_match("^[A-Za-z][A-Za-z0-9_-]{0,63}\\z", name).null()) {
    throw std::runtime_error("a name is a letter, then letters, digits, _ or -; such as no_apologies");
  }
  if (os::file_info(name))
    throw std::runtime_error(join("./", name, " is already there; choose another name"));

  const Value fields = Value::table({{"name", name},
                                     {"prefix", program::lasting_folder()},
                                     {"config", paths::config()},
                                     {"library", to_json(join(os::real_path(name), "/build/", name, ".so"))},
                                     {"script", to_json(join(os::real_path(name), "/detector.py"))}});
  const auto filled = [&](const char* file) {
    return text::expand(built_in(join("config/templates/", python ? "python" : role, "/", file, ".in")),
                        fields);
  };
  for (const char* file : {"canary.toml", "README.md"}) os::write_file(join(name, "/", file), filled(file));
  if (python) {
    // A script named after the detector could hide one of Python's own modules, such as `token`.
    os::write_file(join(name, "/detector.py"), filled("detector.py"));
  } else {
    os::write_file(join(name, "/CMakeLists.txt"), filled("CMakeLists.txt"));
    os::write_file(join(name, "/", name, ".cpp"), filled("plugin.cpp"));
  }
  print(join("Wrote ./", name, ". Its README says:\n\n", text::trim(filled("README.md"))));
  return 0;
}

}  // namespace canary::cli
