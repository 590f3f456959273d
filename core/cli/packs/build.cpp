#include "cli/packs/build.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "config/program.hpp"
#include "drivers/inspect.hpp"
#include "drivers/test.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "util/strings.hpp"

namespace canary::cli {
namespace {

void run_cmake(std::vector<std::string> words, const Pack& pack) {
  words.insert(words.begin(), "cmake");
  const os::Exit exit = os::run({.arguments = std::move(words), .timeout = 1'800'000, .folder = pack.folder});
  if (exit.failure.empty()) return;
  throw std::runtime_error(text::format(
      "the build failed, since cmake {}:\n{}\nMend the pack, or install what it needs", exit.failure,
      text::clip(text::trim(text::trim(exit.errors).empty() ? exit.output : exit.errors + exit.output),
                 4000)));
}

}  // namespace

// On Windows, CMake would choose Visual Studio.
std::vector<std::string> cmake_generator() {
  return pathname::on_windows ? std::vector<std::string>{"-G", "MinGW Makefiles"}
                              : std::vector<std::string>();
}

std::vector<std::string> build_pack(const Pack& pack) {
  if (!os::file_info(pack.folder + "/CMakeLists.txt")) return {};
  if (!os::find_program("cmake"))
    throw std::runtime_error("this pack must be built; install CMake and a C++20 compiler");
  print(text::format("Building {}.", pack.name));
  std::vector<std::string> words = cmake_generator();
  words.insert(words.end(), {"-S", ".", "-B", "build", "-DCMAKE_BUILD_TYPE=Release",
                             "-Dcanary_DIR=" + program::folder() + "/lib/cmake/canary"});
  run_cmake(std::move(words), pack);
  run_cmake({"--build", "build", "--parallel", std::to_string(os::cores())}, pack);

  std::vector<std::string> built = os::files_below(pack.folder);
  for (std::string& file : built) file.erase(0, pack.folder.size() + 1);
  std::erase_if(built, [&](const std::string& file) {
    return text::contains(file, "/CMakeFiles/") || std::ranges::binary_search(pack.files, file);
  });
  return built;
}

std::vector<std::string> test_pack(const Pack& pack) {
  const Inspection found = inspect_config(pack.config());
  std::string faults;
  for (const Problem& problem : found.problems) faults += problem.text() + "\n";
  if (!faults.empty()) throw std::runtime_error("the pack cannot run here:\n" + faults + "Mend that first");

  const ConfigTests tests(pack.config());
  const size_t count = tests.config()["tests"].size();
  for (size_t i = 0; i < count; ++i) {
    if (const std::string failure = tests.run(i); !failure.empty()) faults += failure + "\n";
  }
  if (!faults.empty()) throw std::runtime_error("the pack fails its tests:\n" + faults + "Tell its author");
  print(count == 0 ? "It has no tests." : text::format("Its tests pass ({0} of {0}).", count));
  return found.askers;
}

}  // namespace canary::cli
