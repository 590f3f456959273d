#include "os/coprocess.hpp"

#include "os/files.hpp"
#include "os/windows/pipe.hpp"
#include "os/windows/process.hpp"

namespace canary::os {

struct Coprocess::Native {
  Child child;
  Object input;
  PipeReader output;
  PipeReader errors;
};

Coprocess::Coprocess(const Command& command) {
  auto [child, input, output, errors] = start_piped(command);
  native_ = std::make_unique<Native>(Native{std::move(child), std::move(input),
                                            PipeReader(std::move(output), 16 * megabyte),
                                            PipeReader(std::move(errors), 16 * megabyte)});
}

Coprocess::~Coprocess() {
  end(0);
}

// The readers' threads take all that the program prints, so only one that hangs could block this.
void Coprocess::send(std::string_view bytes) {
  write_all(native_->input.get(), bytes);
}

bool Coprocess::receive(Exit& printed, Milliseconds patience) {
  const bool has_output = native_->output.take(printed.output, patience);
  return native_->errors.take(printed.errors, has_output ? 0 : patience) || has_output;
}

std::string Coprocess::end(Milliseconds patience) {
  native_->input.close();
  if (native_->child.has_ended(static_cast<DWORD>(patience))) return native_->child.describe_exit();
  native_->child.kill();
  return "did not finish in time";
}

}  // namespace canary::os
