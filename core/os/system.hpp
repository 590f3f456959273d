// Facts about this machine and this process.
#pragma once

#include <cstdint>
#include <string>

namespace canary::os {

using Milliseconds = int64_t;

Milliseconds now();     // since 1970
Milliseconds uptime();  // never jumps
void sleep(Milliseconds time);

class Deadline {
 public:
  explicit Deadline(Milliseconds from_now) : end_(uptime() + from_now) {}
  int left() const { return static_cast<int>(end_ - uptime()); }
  bool passed() const { return left() <= 0; }

 private:
  Milliseconds end_;
};

std::string local_time(Milliseconds time, const char* strftime_format);
std::string_view name();  // "linux" or "macos", as in canary.toml
bool is_wsl();
size_t cores();                          // that this process may use
std::string variable(const char* name);  // "" if it is not set
std::string home_folder();
std::string own_program();
int own_pid();
std::string make_scratch_folder();
std::string random_hex(size_t bytes);
bool is_terminal(int stream);
uint64_t memory_in_use(int pid);  // resident bytes; 0 if unknown

}  // namespace canary::os
