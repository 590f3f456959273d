// This detector calls the parsing service that a tool call names, and reports what each member function
// reads.
#include <canary/sdk.hpp>

namespace {

using namespace canary;

View spelled(std::optional<size_t> position) {
  const Ref all = list({});
  if (position) all.push(static_cast<int64_t>(*position));
  return all;
}

View spelled(const typed::Command& command) {
  return table({{"position", command.position()},
                {"program", command.program()},
                {"arguments", command.arguments()},
                {"variables", command.variables()},
                {"source", command.source()},
                {"input", command.input()},
                {"folder", command.folder()},
                {"wrapper", command.wrapper()},
                {"launcher", command.launcher()},
                {"piped", command.piped()},
                {"background", command.background()},
                {"status_hidden", command.status_hidden()},
                {"written", command.written()},
                {"removed", command.removed()}});
}

View spelled(const typed::Block& block) {
  return table({{"kind", block.kind()},
                {"line", block.line()},
                {"text", block.words()},
                {"headings", block.headings()},
                {"parent", spelled(block.parent())},
                {"introduction", spelled(block.introduction())},
                {"quoted", block.quoted()}});
}

View spelled(const typed::Location& location) {
  return table({{"path", location.path()},
                {"tree", location.tree()},
                {"repository", location.repository()},
                {"branch", location.branch()}});
}

template <class Item>
View spelled(const std::vector<Item>& items) {
  const Ref all = list({});
  for (const Item& item : items) all.push(spelled(item));
  return all;
}

struct Parser : typed::Detector {
  static constexpr About about{.name = "parser", .events = "before_tool"};

  View answer() const {
    const View input = event.input();
    const std::string_view call = event.tool();
    const std::string_view text = input["text"].text();
    const std::string_view folder = input["folder"].text();
    if (call == "parse_command") return spelled(typed::parse_command(text, folder));
    if (call == "find_commands") return spelled(typed::find_commands(text, input["pattern"].text(), folder));
    if (call == "changed_paths") return typed::changed_paths(text, folder);
    if (call == "read_markdown") return spelled(typed::read_markdown(text));
    if (call == "locate") return spelled(typed::locate(input["path"].text()));
    return service(std::string(input["name"].text()).c_str(), input);
  }

  void handle() const try {
    report({.code = "answer", .message = std::string(to_json(answer()))});
  } catch (const std::runtime_error& error) {
    report({.code = "error", .message = std::string(to_json(table({{"error", error.what()}})))});
  }
};

}  // namespace

CANARY_PLUGIN(Parser)
