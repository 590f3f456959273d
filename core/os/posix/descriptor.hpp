// File descriptors. Only the files in this folder use them.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "os/handle.hpp"

namespace canary::os {

// It closes its descriptor when it goes.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void close();

 private:
  int number_;
};

struct NativeHandle : Descriptor {};

inline Handle handle_of(Descriptor descriptor) {
  return std::make_shared<NativeHandle>(NativeHandle{std::move(descriptor)});
}

// It makes the file and its folders if they are missing, private to the user.
Descriptor open_to_append(const std::string& path);

struct Pipe {
  Pipe();
  Descriptor read;
  Descriptor write;
};

bool write_all(int descriptor, std::string_view bytes);

// It appends what one read gives. It gives false at the end of the input.
bool read_some(int descriptor, std::string& into);

bool wait_readable(int descriptor, int milliseconds);

// It points the standard streams at nothing, and closes all other descriptors. It gives a copy of `keep`.
Descriptor drop_inherited(int keep = -1);

// It throws "cannot <action> <subject>: <errno's text>".
[[noreturn]] void fail(std::string_view action, std::string_view subject);

}  // namespace canary::os
