// This process's standard streams.
#pragma once

#include "os/system.hpp"

namespace canary::os {

enum class Stream : uint8_t { input, output, errors };

bool is_terminal(Stream stream);

struct ScreenSize {
  size_t columns = SIZE_MAX;
  size_t rows = SIZE_MAX;
};

// Unless the output is a terminal, COLUMNS counts, or else there is no limit.
ScreenSize screen_size();

// It throws if the bytes cannot be written.
void write_output(std::string_view bytes);

// A failure is ignored, because there would be nowhere to report it.
void write_errors(std::string_view bytes);

// It reads until the input ends, is longer than `limit`, or the deadline passes.
std::string read_input(size_t limit, const Deadline& deadline);

// Whatever happens from now on, even if a stream blocks, this process exits with status 0 within `limit`.
void exit_cleanly_within(Milliseconds limit);

}  // namespace canary::os
