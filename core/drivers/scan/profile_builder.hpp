// Gathers a transcript's Profile while a scan reads it.
#pragma once

#include "drivers/scan/fill.hpp"
#include "drivers/scan/rewrites.hpp"
#include "drivers/scan/transcript.hpp"

namespace canary {

// A rule was broken again, and the user would not have been told. The report counts that, but it is no alarm.
bool is_silent_repeat(const Finding& finding);

class ProfileBuilder {
 public:
  // `scan --json` needs no details. They are the profile's fill, which takes time to gather.
  explicit ProfileBuilder(bool with_details);

  void add_line(const Line& line, const Session& session);
  void add_event(const Event& event, const Session& session);
  void add_alarm(const Alarm& alarm);
  Profile finish(const Scanned& scanned);

 private:
  // A title from a later of these replaces one from an earlier.
  enum class Namer : uint8_t { nobody, subagent_prompt, prompt, client, person };

  void name(Namer namer, std::string_view words);
  void add_level(const Alarm& alarm);
  void add_slip(const Alarm& alarm);
  void add_shares(const Session& session);
  void add_reading(int64_t line, int64_t tokens);
  void count(const Stretch& what, int64_t tokens, int64_t line);

  bool with_details_;
  bool has_instructions_ = false;
  Profile profile_;
  FillBook fill_;
  RewriteCounter rewrites_;
  std::string title_;  // It is masked at the end, like the names in the fill, because masking takes time.
  Namer namer_ = Namer::nobody;
  size_t readings_per_point_ = 1;
  size_t readings_in_point_ = 0;
};

}  // namespace canary
