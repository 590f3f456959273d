// Posts to a URL. It uses curl, so that canary needs no HTTP or TLS code.
#pragma once

#include <map>
#include <string>

#include "util/fields.hpp"

namespace canary::net {

struct Post {
  std::string url;
  std::map<std::string, std::string> headers = {};
  std::string body = {};
  double timeout = 5;  // Each try may take this many seconds.
  int64_t retries = 0;

  CANARY_FIELDS(url, headers, body, timeout, retries)
};

// It gives the body of the answer. It throws unless the server has taken the post, and says why.
std::string post(const Post& request);

}  // namespace canary::net
