#include "plugins/mirror.hpp"

#include <algorithm>
#include <filesystem>

#include "os/files.hpp"
#include "os/lock.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

using os::File;
using os::megabyte;

constexpr uint64_t quick_copy = 4 * megabyte;

// It tells how much of `source` the copy already has.
uint64_t shared_length(const File& source, const std::string& to) {
  const auto copy = File::open(to);
  const uint64_t size = copy ? copy->size() : 0;
  const size_t sample = std::min<uint64_t>(size, 4096);
  const auto same_at = [&](uint64_t at) {
    return copy && source.read_at(at, sample) == copy->read_at(at, sample);
  };
  return same_at(0) && same_at(size - sample) ? size : 0;
}

// It gives false if another process is copying.
bool copy_rest(const std::string& from, const std::string& to, os::Milliseconds patience) {
  const auto lock = os::Lock::take(os::parent_of(to) + "/.lock", patience);
  const auto source = File::open(from);
  if (!lock || !source) return lock.has_value();
  uint64_t done = shared_length(*source, to);
  const auto old = os::file_info(to);
  if (done == 0 && old && old->size > 0) std::filesystem::rename(to, to + ".old");
  os::append_file(to, "");
  for (const uint64_t end = source->size(); done < end; done += megabyte)
    os::append_file(to, source->read_at(done, std::min<uint64_t>(megabyte, end - done)));
  return true;
}

void copy_in_background(const Value& request, const worker::Parent& parent) {
  parent.answer({});
  copy_rest(request["from"].text(), request["to"].text(), 60'000);
}

}  // namespace

const worker::Job mirror_job{.name = "mirror", .run = copy_in_background, .goes_on = true};

void mirror_file(const std::string& from, const std::string& to) {
  const auto source = File::open(from);
  if (!source) return;
  if (source->size() - shared_length(*source, to) <= quick_copy && copy_rest(from, to, 0)) return;
  worker::run(mirror_job, Value::table({{"from", from}, {"to", to}}), {.deadline = os::Deadline(5000)});
}

}  // namespace canary
