// A hook that fails lets its call through, so that canary never wedges a session. This sees to it that the
// user hears of that. Each hook leaves a mark while it runs, so even one that is killed leaves a trace.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace canary {

// None of its functions throws.
class HookMark {
 public:
  HookMark();

  void note_payload(std::string_view payload);  // The payload need not be whole.
  void fail(std::string_view why) const;
  void clear() const;

 private:
  std::string path_;
  std::string heading_;
  bool is_made_ = false;
};

struct Lapse {
  std::string path;
  std::string hook;  // This is the client's name for it.
  std::string why;   // It is "" if the hook could not say, and so has logged nothing.
};

// It gives the hooks of this session that gave no answer. Remove a lapse's file once it has been told.
std::vector<Lapse> find_lapses(const std::string& session_id);

}  // namespace canary
