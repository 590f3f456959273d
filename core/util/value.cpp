#include "util/value.hpp"

#include <algorithm>
#include <cmath>

namespace canary {
namespace {

const Value nothing;

}  // namespace

const std::string Value::no_text;
const Value::Members Value::no_members;

Value::Value(const Value& other) {
  std::visit(
      [this]<class T>(const T& content) {
        if constexpr (std::derived_from<T, Members>) {
          Members& copies = data_.emplace<T>();
          for (const auto& member : content) copies.push_back(std::make_unique<Member>(*member));
        } else {
          data_ = content;
        }
      },
      other.data_);
}

Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

// It takes a copy, so that a value can be replaced by one of its own members.
Value& Value::operator=(Value other) noexcept {
  data_ = std::move(other.data_);
  return *this;
}

Value Value::list(std::initializer_list<Value> items) {
  Value out;
  out.data_ = List();
  for (const Value& item : items) out.push(item);
  return out;
}

Value Value::table(std::initializer_list<Entry> members) {
  Value out;
  out.data_ = Table();
  for (const Entry& entry : members) out.add(entry.key, entry.value);
  return out;
}

int64_t Value::integer() const {
  if (const auto* number = std::get_if<int64_t>(&data_)) return *number;
  if (const auto* flag = std::get_if<bool>(&data_)) return *flag ? 1 : 0;
  const auto* number = std::get_if<double>(&data_);
  return number != nullptr && std::abs(*number) < 9e18 ? static_cast<int64_t>(*number) : 0;
}

double Value::real() const {
  const auto* number = std::get_if<double>(&data_);
  return number != nullptr ? *number : static_cast<double>(integer());
}

const Value& Value::at(size_t index) const {
  return index < size() ? member(index).value : nothing;
}

// It looks from the end, because of two equal keys in JSON the last one counts.
void Value::set_text(std::string_view text) {
  if (auto* own = std::get_if<std::string>(&data_)) {
    own->assign(text);
  } else {
    *this = text;
  }
}

Value* Value::find(std::string_view key) const {
  const auto* table = std::get_if<Table>(&data_);
  if (table == nullptr) return nullptr;
  for (size_t i = table->size(); i-- > 0;) {
    Member& member = *(*table)[i];
    // Keys of one length mostly differ in their first letter.
    if (member.key.size() == key.size() && (key.empty() || (member.key[0] == key[0] && member.key == key)))
      return &member.value;
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : nothing;
}

bool Value::has(std::string_view item) const {
  return std::ranges::any_of(members(), [&](const auto& member) { return member->value.is(item); });
}

bool Value::operator==(const Value& other) const {
  if (type() != other.type() || size() != other.size()) return false;
  for (size_t i = 0; i < size(); ++i) {
    if (at(i) != (is_table() ? other[member(i).key] : other.at(i))) return false;
  }
  return text() == other.text() && integer() == other.integer() && real() == other.real();
}

Value& Value::field(std::string_view key) {
  Value* found = find(key);
  return found != nullptr ? *found : add(key, {});
}

Value& Value::add(std::string_view key, Value value) {
  auto member = std::make_unique<Member>(Member{std::string(key), std::move(value)});
  if (!is_table()) data_ = Table();
  return std::get<Table>(data_).emplace_back(std::move(member))->value;
}

Value& Value::push(Value item) {
  if (!is_list()) data_ = List();
  return std::get<List>(data_).emplace_back(std::make_unique<Member>(Member{"", std::move(item)}))->value;
}

std::string_view Value::key_at(size_t index) const {
  return index < size() ? std::string_view(member(index).key) : "";
}

void Value::clear(int type) {
  *this = static_cast<Type>(type) == Type::list    ? list()
          : static_cast<Type>(type) == Type::table ? table()
                                                   : Value();
}

void Value::erase(size_t index) {
  if (index >= size()) return;
  Members& all = is_list() ? static_cast<Members&>(std::get<List>(data_)) : std::get<Table>(data_);
  all.erase(all.begin() + static_cast<ptrdiff_t>(index));
}

void Value::truncate(size_t count) {
  while (size() > count) erase(size() - 1);
}

void Value::remove(std::string_view key) {
  if (auto* table = std::get_if<Table>(&data_))
    std::erase_if(*table, [&](const auto& member) { return member->key == key; });
}

}  // namespace canary
