#include "util/encoding.hpp"

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

namespace canary {
namespace {

std::string from_utf16(std::string_view bytes) {
  std::u16string units(bytes.size() / 2, 0);
  bytes.copy(reinterpret_cast<char*>(units.data()), 2 * units.size());
  if (bytes[0] == '\xFE' || bytes[0] == 0) {
    for (char16_t& unit : units) boost::endian::big_to_native_inplace(unit);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace

bool is_utf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
  return bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[2] == 0) != (bytes[3] == 0);
}

std::string as_text(std::string bytes) {
  if (is_utf16(bytes)) bytes = from_utf16(bytes);
  if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace canary
