#include "util/value.hpp"

#include <algorithm>
#include <cmath>

namespace canary {
namespace {

struct Spare {
  Spare* next;
};

thread_local Spare* spare_links = nullptr;
thread_local void* spare_lists = nullptr;  // emptied Members, which keep their capacity

#ifdef CANARY_SANITIZE
constexpr bool keeps_spares = false;  // they would hide a use after free
#else
constexpr bool keeps_spares = true;
#endif

constexpr size_t usual_size = 4;
constexpr size_t largest_spare = 64;

}  // namespace

const Value Value::nothing;

void* Value::Link::operator new(size_t size) {
  return spare_links != nullptr ? std::exchange(spare_links, spare_links->next) : ::operator new(size);
}

void Value::Link::operator delete(void* link) noexcept {
  if (!keeps_spares) return ::operator delete(link);
  spare_links = ::new (link) Spare{spare_links};
}

[[gnu::flatten]] void Value::Release::operator()(Members* members) const noexcept {
  for (Link* link : members->all) {
    members->latest[link->bucket] = nullptr;
    delete link;
  }
  if (!keeps_spares || members->all.capacity() > largest_spare) return delete members;
  members->all.clear();
  members->next_spare = static_cast<Members*>(std::exchange(spare_lists, members));
}

Value::Value(const Value& other) : type_(other.type_), number_(other.number_) {
  if (other.is_text()) text_ = other.text();
  if (!other.members_) return;
  for (const Link* link : other.members_->all) adopt(type_, link->bucket, new Link(link->key, link->value));
}

// By value, so that a value can be replaced by one of its own members.
Value& Value::operator=(Value other) noexcept {
  if (is_text() || other.is_text()) text_ = std::move(other.text_);
  type_ = other.type_;
  escaped_size_ = other.escaped_size_;
  escaped_ = other.escaped_;
  number_ = other.number_;
  members_.swap(other.members_);
  return *this;
}

void Value::set_text(std::string_view text) {
  text_.assign(text);
  type_ = Type::text;
  escaped_size_ = 0;
  number_ = 0;
  members_.reset();
}

Value Value::list(std::initializer_list<Value> items) {
  Value out;
  out.type_ = Type::list;
  for (const auto& item : items) out.push(item);
  return out;
}

Value Value::table(std::initializer_list<Entry> members) {
  Value out;
  out.type_ = Type::table;
  for (const Entry& entry : members) out.add(entry.key, std::move(entry.value));
  return out;
}

int64_t Value::whole(double number) {
  return std::abs(number) < 9e18 ? static_cast<int64_t>(number) : 0;
}

bool Value::operator==(const Value& other) const {
  if (type_ != other.type_ || size() != other.size() || text() != other.text()) return false;
  for (size_t i = 0; i < size(); ++i) {
    if (at(i) != (is_table() ? other[member(i).key] : other.at(i))) return false;
  }
  return type_ == Type::real ? real() == other.real() : number_ == other.number_;
}

bool Value::has(std::string_view text) const {
  return members_ &&
         std::ranges::any_of(members_->all, [&](const Link* item) { return item->value.is(text); });
}

Value& Value::add_null(const Key& key) {
  return adopt(Type::table, key.bucket, new Link(key.text));
}

Value& Value::push() {
  return adopt(Type::list, 0, new Link({}));
}

Value& Value::adopt(Type container, size_t bucket, Link* link) {
  if (type_ != container || !members_ || size() == members_->all.capacity())
    return make_room(container, bucket, link);
  members_->all.emplace_back(link);
  link->bucket = bucket;
  if (container == Type::table) link->earlier = std::exchange(members_->latest[bucket], link);
  return link->value;
}

Value& Value::make_room(Type container, size_t bucket, Link* link) {
  std::unique_ptr<Link> owned(link);
  if (type_ != container && !null()) *this = Value();
  type_ = container;
  if (!members_) {
    members_.reset(spare_lists != nullptr ? static_cast<Members*>(spare_lists) : new Members);
    spare_lists = members_->next_spare;
  }
  if (size() == members_->all.capacity()) members_->all.reserve(std::max(usual_size, 2 * size()));
  return adopt(container, bucket, owned.release());
}

void Value::take_members(Value table) {
  if (!table.members_) return;
  for (auto& links = table.members_->all; !links.empty();) {
    Link* link = links.back();
    links.pop_back();
    table.members_->latest[link->bucket] = nullptr;
    adopt(Type::table, link->bucket, link);
  }
}

void Value::erase(size_t index) {
  if (index >= size()) return;
  const std::unique_ptr<Link> link(members_->all[index]);
  members_->all.erase(members_->all.begin() + static_cast<ptrdiff_t>(index));
  if (!is_table()) return;
  Link** place = &members_->latest[link->bucket];
  while (*place != link.get()) place = &(*place)->earlier;
  *place = link->earlier;
}

Value Value::take(const Key& key) {
  Value* found = find(key);
  if (found == nullptr) return {};
  Value taken = std::move(*found);
  size_t index = 0;
  while (&at(index) != found) ++index;
  erase(index);
  return taken;
}

void Value::remove(std::string_view key) {
  for (size_t i = size(); i-- > 0;) {
    if (member(i).key == key) erase(i);
  }
}

}  // namespace canary
