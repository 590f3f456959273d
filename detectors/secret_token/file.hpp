// These functions read the token from its file, and make one if there is none.
#pragma once

#include <canary/sdk.hpp>

namespace token_file {

using namespace canary;

// No model could be expected to repeat a longer token after every reply.
constexpr size_t longest_token = 200;

// Two digits of a random UUID are not free: they give its version and its variant.
inline std::string random_uuid() {
  std::string uuid(random_hex(16));
  uuid[12] = '4';
  uuid[16] = std::string_view("89ab").at(static_cast<size_t>(uuid[16]) % 4);
  for (const size_t at : {8U, 13U, 18U, 23U}) uuid.insert(at, "-");
  return uuid;
}

inline std::string_view read_or_make(const std::string& folder, bool read_only) {
  const std::string path = folder + "/canary-token";
  View stored = read_file(path);
  // The link may lead to a disk that is not mounted yet, so it is left alone.
  if (stored.null() &&
      typed::locate(path).path() != std::string(typed::locate(folder).path()) + "/canary-token")
    throw std::runtime_error(path + " is a link to a file that does not exist");
  if (text::trim(stored.text()).empty() && !read_only) {
    // If two sessions make a token at once, the first file is kept and both read it.
    const bool keep = stored.null();
    write_file(path, random_uuid() + "\n", keep);
    stored = read_file(path);
  }
  const std::string_view token = text::trim(text::first_line(text::trim(stored.text())));
  if (token.size() > longest_token || text::printable(token) != token)
    throw std::runtime_error(path + ":1: this is no token, which is plain text of up to 200 bytes");
  return token;
}

// Returns "" only if there is no token and none may be made. It throws for a file that is of no use.
inline std::string_view load(const std::string& folder, bool read_only) try {
  return read_or_make(folder, read_only);
} catch (const std::runtime_error& error) {
  throw std::runtime_error(std::string(error.what()) + ". Mend it, or delete it to get a new token");
}

}  // namespace token_file
