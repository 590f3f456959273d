#include "drivers/scan/families.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>

#include "clients/registry.hpp"
#include "os/files.hpp"
#include "session/reader.hpp"

namespace canary {
namespace {

struct Member {
  std::string path;
  int64_t first_line = 0;
  bool is_copy = false;
  uint64_t size = 0;
};

Member look_at(const std::string& path) try {
  constexpr int64_t most_lines = 20;
  const auto file = os::File::open(path);
  if (!file) return {path};
  const auto known = identify_transcript(path);
  const auto decoder = (known ? known->client : default_client()).decoder("", {});
  Reader reader(*file, 0, *decoder);
  for (auto line = reader.next(); line && reader.lines() <= most_lines; line = reader.next()) {
    if (line->id == 0) continue;
    const bool is_copy = line->is_from_fork || os::name_of(path) == "transcript.jsonl";
    return {path, line->id, is_copy, file->size()};
  }
  return {path};
} catch (const std::runtime_error&) {
  return {path};  // The scan itself says what is wrong.
}

}  // namespace

std::vector<std::vector<std::string>> in_families(const std::vector<std::string>& files) {
  std::vector<std::vector<Member>> families;
  std::map<int64_t, size_t> places;
  for (const std::string& path : files) {
    Member member = files.size() > 1 ? look_at(path) : Member{path};
    const size_t place = member.first_line == 0
                             ? families.size()
                             : places.try_emplace(member.first_line, families.size()).first->second;
    families.resize(std::max(families.size(), place + 1));
    families[place].push_back(std::move(member));
  }
  std::vector<std::vector<std::string>> paths;
  for (std::vector<Member>& family : families) {
    std::ranges::stable_sort(family, std::greater(),
                             [](const Member& one) { return std::tuple(!one.is_copy, one.size); });
    paths.emplace_back();
    for (Member& member : family) paths.back().push_back(std::move(member.path));
  }
  return paths;
}

}  // namespace canary
