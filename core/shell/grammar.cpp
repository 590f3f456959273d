#include "shell/grammar.hpp"

#include <canary/sdk/text.hpp>
#include <utility>

#include "shell/fallback.hpp"
#include "shell/passing.hpp"
#include "shell/statements.hpp"

namespace canary::shell {
namespace {

// A backslash escapes any character outside quotes, but only a few inside double quotes.
std::string unescaped(std::string_view text, bool in_quotes) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool escapes = text[i] == '\\' && i + 1 < text.size() &&
                         (!in_quotes || text::contains("$`\"\\\n", text.substr(i + 1, 1)));
    if (escapes) ++i;
    if (!escapes || text[i] != '\n') plain += text[i];
  }
  return plain;
}

// It reads the inside of $'...'.
std::string with_c_escapes(std::string_view text) {
  return unescaped(text::replace(text::replace(text, "\\n", "\n"), "\\t", "\t"), false);
}

std::string_view inside(std::string_view text, size_t opening) {
  return text.size() > opening ? text.substr(opening, text.size() - opening - 1) : "";
}

// It gives the scripts of each `...` and $(...) in a text in which quotes mean nothing.
std::vector<std::string_view> substitutions_in(std::string_view text) {
  std::vector<std::string_view> scripts;
  size_t start = 0;  // It is 0 outside of a substitution.
  int parentheses = 0;
  for (size_t i = 0; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (start == 0) {
      const bool opens = text.substr(i).starts_with("$(") && !text.substr(i).starts_with("$((");
      if (opens) ++i;
      if (opens || text[i] == '`') start = i + 1;
      parentheses = opens ? 1 : 0;
    } else if (parentheses > 0 && text[i] == '(') {
      ++parentheses;
    } else if (parentheses > 0 ? text[i] == ')' && --parentheses == 0 : text[i] == '`') {
      scripts.push_back(text.substr(start, i - start));
      start = 0;
    }
  }
  // A parenthesis in quotes can leave one open.
  if (start > 0) scripts.push_back(text.substr(start));
  return scripts;
}

// The grammar leaves out the white space at the start of a heredoc.
std::string_view whole_body(const Node& heredoc, const Node& body) {
  const std::string_view text = heredoc.text().substr(0, body.end() - heredoc.start());
  const size_t start = body.start() - heredoc.start();
  const size_t line_end = text.find('\n', text.substr(0, start).find_last_not_of(" \t\r\n"));
  return text.substr(line_end < start ? line_end + 1 : start);
}

Flow substituted(Flow outer) {
  return {.piped = false, .background = outer.background, .hidings = outer.hidings + 1};
}

void append(Word& word, const Word& part) {
  word.text += part.text;
  word.known = word.known && part.known;
}

class Walker {
 public:
  explicit Walker(Tracer& tracer) : tracer_(tracer) {}

  // It gives what the block prints, if it is one pipeline and the line tells that.
  std::string run_block(const Node& block, Flow flow, const std::string& input = "") {
    if (tracer_.depth >= deepest) {
      tracer_.guess_script(block.text(), flow);
      return "";
    }
    return run_row(statements_of(block), flow, input);
  }

  std::string run_row(const std::vector<Statement>& row, Flow flow, const std::string& input = "") {
    ++tracer_.depth;
    std::string printed;
    bool reads_pipe = false;
    bool is_one_pipeline = true;
    std::optional<Scope> before_background;
    Passing passing(tracer_);
    for (const Statement& statement : row) {
      const bool piped = statement.joint == Joint::pipe;
      const bool is_first = &statement == &row.front();
      std::optional<Scope> outer;
      if (piped || reads_pipe) outer = tracer_.scope;
      if (statement.list_in_background && !before_background) before_background = tracer_.scope;
      if (!reads_pipe) printed.clear();
      passing.before(statement);
      printed = run_statement(statement, flow_of(statement, flow), is_first ? input : printed);
      // Each part of a pipeline runs in a subshell, and so does a whole list in the background.
      if (statement.joint == Joint::background) outer = std::exchange(before_background, std::nullopt);
      if (outer) tracer_.scope = *outer;
      passing.after(statement, flow_of(statement, flow));
      is_one_pipeline = is_one_pipeline && (is_first || reads_pipe);
      reads_pipe = piped;
    }
    passing.finish();
    --tracer_.depth;
    return is_one_pipeline ? printed : "";
  }

 private:
  Flow flow_of(const Statement& statement, Flow outer) const {
    const bool piped = statement.joint == Joint::pipe;
    // With `set -e`, a failure ends the script unless its list goes on.
    const bool is_overwritten = !statement.list_is_last && (!tracer_.scope.errexit || statement.list_goes_on);
    return {.piped = outer.piped || piped,
            .background = outer.background || statement.list_in_background,
            .hidings = outer.hidings + ((piped && !tracer_.scope.pipefail) || statement.list_has_fallback ||
                                                statement.list_in_background || is_overwritten
                                            ? 1
                                            : 0),
            .has_fallback = outer.has_fallback || statement.list_has_fallback};
  }

  std::string run_statement(const Statement& statement, Flow flow, const std::string& input) {
    std::optional<Node> node = statement.node;
    if (node && node->type() == "negated_command") {
      node = node->children().back();
      ++flow.hidings;
    }
    Simple simple = statement.plain.value_or(Simple());
    simple.input = input;
    const bool is_simple = !node || read_simple(*node, simple, flow);
    for (const Node& redirection : statement.redirections) read_redirection(redirection, simple, flow);
    if (is_simple) return tracer_.run(simple, flow);

    // The redirections of a loop or a group become a command without a program.
    if (!simple.outputs.empty() || !simple.inputs.empty())
      tracer_.run({{}, {}, simple.outputs, "", "", simple.inputs}, flow);
    run_compound(*node, flow, simple.input);
    return "";
  }

  void run_compound(const Node& node, Flow flow, const std::string& input) {
    const std::string_view type = node.type();
    if (type == "subshell") {
      run_subshell(node, flow, input);
    } else if (type == "command_substitution" || type == "process_substitution") {
      word_of(node, flow);
    } else if (type == "command") {
      // `time (a; b)` is a command whose argument is a subshell.
      run_subshell(node.children().back(), flow, input);
    } else {
      // This is a branch, a loop, or an expression that may hold substitutions.
      if (type != "compound_statement") ++flow.hidings;
      const Scope outer = type == "function_definition" ? tracer_.scope : Scope();
      const std::vector<size_t> passed = tracer_.scope.passed;
      type == "for_statement" ? run_for(node, flow, input) : static_cast<void>(run_block(node, flow, input));
      if (type != "compound_statement" && type != "if_statement") tracer_.scope.passed = passed;
      if (type == "function_definition") tracer_.scope = outer;
    }
  }

  // The body is followed once for each word that the line tells, and once more for all the others.
  void run_for(const Node& loop, Flow flow, const std::string& input) {
    const std::vector<Node> parts = loop.children();
    const std::string variable(parts.at(1).text());
    Simple list;
    for (const Node& part : std::span(parts).subspan(2).first(parts.size() - 3)) {
      if (part.named() && part.type() != "comment") add_words(part, list, flow);
    }
    const size_t unknown = std::erase_if(list.words, [](const Word& word) { return !word.known; });
    const bool has_more = unknown > 0 || list.words.empty() || list.words.size() > most_rounds || in_loop_;
    list.words.resize(std::min(list.words.size(), in_loop_ ? 1 : most_rounds));
    const bool was_in_loop = std::exchange(in_loop_, true);
    for (const Word& word : list.words) {
      tracer_.scope.variables[variable] = word.text;
      run_block(parts.back(), flow, input);
    }
    tracer_.scope.variables.erase(variable);
    if (has_more) run_block(parts.back(), flow, input);
    in_loop_ = was_in_loop;
  }

  std::string run_subshell(const Node& node, Flow flow, const std::string& input = "") {
    const Scope outer = tracer_.scope;
    const std::string printed = run_block(node, flow, input);
    tracer_.scope = outer;
    return printed;
  }

  // It gives false if the node is not a simple command.
  bool read_simple(const Node& node, Simple& simple, Flow flow) {
    const std::string_view type = node.type();
    if (type == "variable_assignment") {
      simple.assignments.push_back(word_of(node, flow));
      return true;
    }
    if (!is_among(type, "command declaration_command unset_command variable_assignments")) return false;
    const std::vector<Node> children = node.children();
    if (children.empty() || children.back().type() == "subshell") return children.empty();

    size_t end_of_word = node.start();
    for (const Node& child : children) {
      if (child.type().ends_with("_redirect")) {
        read_redirection(child, simple, flow);
      } else if (child.type() == "variable_assignment" && simple.words.empty()) {
        simple.assignments.push_back(word_of(child, flow));
      } else if (child.type() != "comment") {
        if (simple.words.empty()) simple.source = node.text().substr(child.start() - node.start());
        // The grammar splits a few words in two, such as `a"b"\c` or one that goes on in the next line.
        const auto gap = node.text().substr(end_of_word - node.start(), child.start() - end_of_word);
        if (!simple.words.empty() && (gap.empty() || gap == "\\\n")) {
          append(simple.words.back(), word_of(child, flow));
        } else {
          add_words(child, simple, flow);
        }
        end_of_word = child.end();
      }
    }
    return true;
  }

  // Without quotes, braces or a variable can give several words.
  void add_words(const Node& node, Simple& simple, Flow flow) {
    Word word = word_of(node, flow);
    const std::string_view text = node.text();
    const size_t bare_from = text.find_last_of("'\"\\") + 1;
    const bool has_bare_braces =
        text::contains(text.substr(bare_from), ",") && !text::contains(text.substr(0, bare_from), ",");
    if (word.known && has_bare_braces) {
      for (std::string& one : expand_braces(word.text)) simple.words.push_back({std::move(one)});
    } else if (word.known && bare_from == 0 && text.starts_with('$')) {
      for (const std::string_view part : text::split(word.text)) simple.words.push_back({std::string(part)});
    } else {
      simple.words.push_back(std::move(word));
    }
  }

  // The grammar misses some substitutions in a heredoc, and takes two in backticks for one.
  void run_substitutions(std::string_view text, Flow flow) {
    const Scope outer = tracer_.scope;
    for (const std::string_view script : substitutions_in(text)) {
      tracer_.run_script(script, substituted(flow));
      tracer_.scope = outer;
    }
  }

  void read_redirection(const Node& redirection, Simple& simple, Flow flow) {
    std::string_view sign;
    bool has_target = false;
    bool is_quoted = false;
    for (const Node& child : redirection.children()) {
      const std::string_view type = child.type();
      if (!child.named() && sign.empty()) {
        sign = type;
        has_target = sign.ends_with("&-");
      } else if (type == "heredoc_body") {
        simple.input = whole_body(redirection, child);
        if (!is_quoted) run_substitutions(child.text(), flow);
      } else if (type == "&&" || type == "||" || type == "pipeline") {
        // statements_of() has taken the rest of the heredoc's line.
        sign = "|";
      } else if (sign == "|" || is_among(type, "file_descriptor comment heredoc_end") ||
                 type.ends_with("_redirect")) {
        continue;
      } else if (std::exchange(has_target, true)) {
        // The grammar takes the words after a redirection for more targets.
        if (child.named()) add_words(child, simple, flow);
      } else if (type == "heredoc_start") {
        is_quoted = child.text().find_first_of("'\"\\") != std::string::npos;
      } else {
        use_target(sign, word_of(child, flow), simple);
      }
    }
  }

  static void use_target(std::string_view sign, Word target, Simple& simple) {
    const bool is_descriptor =
        sign == ">&" && target.text.find_first_not_of("0123456789-") == std::string::npos;
    if (sign == "<<<") {
      simple.input = std::move(target.text);
    } else if (sign == "<") {
      simple.inputs.push_back(std::move(target));
    } else if (text::contains(sign, ">") && !is_descriptor) {
      simple.outputs.push_back(std::move(target));
    }
  }

  // It also runs the commands that are substituted into the word.
  Word word_of(const Node& node, Flow flow) {
    const std::string_view type = node.type();
    const std::string_view text = node.text();
    if (type == "raw_string") return {std::string(inside(text, 1))};
    if (type == "ansi_c_string") return {with_c_escapes(inside(text, 2))};
    if (type == "string") return join_parts(node, flow, true);
    if (is_among(type, "concatenation command_name variable_assignment translated_string")) {
      return join_parts(node, flow, false);
    }
    if (!node.named() || is_among(type, "word number variable_name regex")) return {unescaped(text, false)};

    if (type == "command_substitution" && text.ends_with('`')) {
      run_substitutions(text, flow);
      return {std::string(text), false};
    }
    if (type == "simple_expansion" || type == "expansion") {
      // Inside quotes, the grammar counts the space before an expansion as part of it.
      const size_t dollar = std::min(text.find('$'), text.size() - 1);
      const auto value =
          tracer_.value_of(type == "expansion" ? inside(text, dollar + 2) : text.substr(dollar + 1));
      if (value) return {std::string(text.substr(0, dollar)) + *value};
    }
    if (text == "$(pwd)" && !tracer_.scope.folder.empty()) {
      run_subshell(node, substituted(flow));
      return {tracer_.scope.folder};
    }
    std::string printed = run_subshell(node, substituted(flow));
    while (printed.ends_with('\n')) printed.pop_back();
    // What is printed may itself hold expansions.
    if (type == "command_substitution" && !printed.empty()) return {printed, !text::contains(printed, "$")};
    return {std::string(text), false};
  }

  Word join_parts(const Node& node, Flow flow, bool in_quotes) {
    Word word;
    const std::string_view text = node.text();
    size_t done = in_quotes ? text.find('"') + 1 : 0;
    const auto add_text_up_to = [&](size_t end) {
      if (end > done) word.text += unescaped(text.substr(done, end - done), in_quotes);
    };
    for (const Node& part : node.children()) {
      if (!part.named() || part.type() == "string_content") continue;
      add_text_up_to(part.start() - node.start());
      append(word, word_of(part, flow));
      done = part.end() - node.start();
    }
    add_text_up_to(text.size() - (in_quotes ? 1 : 0));
    return word;
  }

  Tracer& tracer_;
  bool in_loop_ = false;
};

}  // namespace

bool follow_grammar(std::string_view script, Flow flow, Tracer& tracer) {
  if (const std::vector<Statement> row = plain_statements(script); !row.empty() && tracer.depth < deepest) {
    Walker(tracer).run_row(row, flow);
    return true;
  }
  const Tree tree(script, tracer.allowance);
  const std::optional<Node> root = tree.root();
  if (root) Walker(tracer).run_block(*root, flow);
  return root.has_value();
}

}  // namespace canary::shell
