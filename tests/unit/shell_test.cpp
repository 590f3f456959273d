#include "shell/shell.hpp"

#include <random>

#include "testing.hpp"

using namespace canary;

namespace {

std::string joined(const std::vector<std::string>& parts, const char* between) {
  std::string all;
  for (const std::string& part : parts) all.append(&part == parts.data() ? "" : between).append(part);
  return all;
}

// It lists the commands as "program(argument,argument)", and leaves out the wrappers.
std::string runs(std::string_view line) {
  std::vector<std::string> all;
  const auto parsed = shell::parse(line);
  for (const shell::Command& command : parsed->commands) {
    if (command.wrapper || command.program.empty()) continue;
    all.push_back(command.program + "(" + joined(command.arguments, ",") + ")");
  }
  return (parsed->guessed ? "guessed " : "") + joined(all, " ");
}

bool fits(std::string_view line, std::string_view pattern) {
  return !shell::find_commands(line, pattern).empty();
}

std::string changes(std::string_view line) {
  return joined(shell::changed_paths(line, {"/p", "/home/u"}), " ");
}

// It describes the first command that runs this program.
Value command_in(std::string_view line, std::string_view program) {
  const size_t position = shell::find_commands(line, program).at(0);
  return shell::describe(*shell::parse(line), position, {"/p", "/home/u"});
}

std::string repeated(std::string_view part, int times) {
  std::string all;
  while (times-- > 0) all += part;
  return all;
}

}  // namespace

TEST_CASE("lists, pipes, groups and branches are taken apart") {
  CHECK(runs("a 1; b && c || d & e\nf") == "a(1) b() c() d() e() f()");
  CHECK(runs("a | b |& c") == "a() b() c()");
  CHECK(runs("(a; (b)) && { c; d; } >f") == "a() b() c() d()");
  CHECK(runs("if a; then b; elif ! c; then d; else e; fi") == "a() b() c() d() e()");
  CHECK(runs("for x in 1 2; do a $x; done; while b; do c; done") == "a(1) a(2) b() c()");
  CHECK(runs("case $x in npm) a ;; *) b ;; esac") == "a() b()");
  CHECK(runs("f() { a; }; time (b)") == "a() b()");
  CHECK(runs("a 2>&1 b >f c") == "a(b,c)");
  CHECK(runs("").empty());
}

TEST_CASE("a command ends with its line") {
  CHECK(runs("a | b | c\nd 1 >f\ne") == "a() b() c() d(1) e()");
  CHECK(runs("a | b | c # x\n\nd 2>&1 | e") == "a() b() c() d() e()");
  CHECK(runs("a | b | c >f\nd >g") == "a() b() c() d()");
  CHECK(runs("while a; do\nb | c | d\ne >f\ndone") == "a() b() c() d() e()");
  CHECK(runs("a\n\\b 1\n\n\\c") == "a() b(1) c()");
  CHECK(runs("a\n\\\nb") == "a() b()");
  CHECK(runs("a \\\n b '\n' \\\n >f") == "a(b,\n)");
}

TEST_CASE("a dash before a redirection is an argument") {
  CHECK(runs("a - <<END\nx\nEND") == "a(-)");
  CHECK(runs("a && b -F - 2>&1") == "a() b(-F,-)");
}

TEST_CASE("only its delimiter alone ends a heredoc") {
  CHECK(runs("a <<END\n  END\nb\n\tEND\nc\nEND\nd") == "a() d()");
  CHECK(runs("a <<-END\n  END\nb\n\tEND\nc") == "a() c()");
  CHECK(runs("a <<END\n  END\nb )\nEND\nc") == "guessed a() c()");
  CHECK(command_in("t <<'END' >f\n\n  x\nEND", "t")["input"].text() == "\n  x\n");
}

TEST_CASE("a substitution runs before the command that holds it") {
  CHECK(runs("a $(b 1) `c`") == "b(1) c() a($(b 1),`c`)");
  CHECK(runs("a \"x $(b \"$(c)\")\"") == "c() b($(c)) a(x $(b \"$(c)\"))");
  CHECK(runs("diff <(a) <(b)") == "a() b() diff(<(a),<(b))");
  CHECK(runs("x=$(a); export y=${z:-$(b)}") == "a() b() export(y=${z:-$(b)})");
  CHECK(runs("[ -n \"$(a)\" ] && [[ $(b) == 1 ]]") == "a() b()");
  CHECK(runs("cat <<END\n$(a)\nEND") == "a() cat()");
  CHECK(runs("cat <<END\nsee `a 1` here\nEND") == "a(1) cat()");
  CHECK(runs("cat <<END\n  $(a $(b) `c`) $((1 + 2))\nEND") == "b() c() a($(b),`c`) cat()");
  CHECK(runs("a `b` `c`").starts_with("b() c() a("));
}

TEST_CASE("quotes and backslashes are removed as the shell removes them") {
  CHECK(runs(R"(npm "install" 'a b' c\ d "" $'e\tf')") == "npm(install,a b,c d,,e\tf)");
  CHECK(runs(R"("npm" i; \npm i; n'p'm i; a"b"\c)") == "npm(i) npm(i) npm(i) abc()");
  CHECK(runs(R"(a "x\"y\n" '\"')") == R"(a(x"y\n,\"))");
  CHECK(runs("git push \\\n  --force") == "git(push,--force)");
  CHECK(runs("echo 你好 'café'") == "echo(你好,café)");
  CHECK(fits("n\"p\"m i", "npm"));
  CHECK(fits("np\\\nm i", "npm"));
}

TEST_CASE("assignments and a program's folder are no part of its name") {
  CHECK(runs("A=1 B='x y' /usr/bin/npm ci") == "npm(ci)");
  CHECK(runs("./node_modules/.bin/jest") == "jest()");
  CHECK(command_in("A=1 env B='x y' npm ci", "npm")["variables"] == json(R"(["A=1", "B=x y"])"));
}

TEST_CASE("a variable that the line sets is filled in") {
  CHECK(runs("tool='npm ci'; $tool; a \"$tool\" ${tool}") == "npm(ci) a(npm ci,npm,ci)");
  CHECK(runs("(x=1); a $x; x=2 b $x") == "a($x) b($x)");
  CHECK(runs("x=1; read x; a $x") == "read(x) a($x)");
  CHECK(runs("x=1; x+=2; a $x") == "a($x)");
}

TEST_CASE("text that a shell runs later is seen through") {
  CHECK(runs("trap 'a 1' EXIT; trap - INT") == "a(1) trap(-,INT)");
  CHECK(fits("printf 'a\\nb 1\\n' | sh", "b 1"));
  CHECK(fits("printf '%s\\n' a 'b 1' | sh", "b 1"));
  CHECK(fits("env -S 'b 1'", "b 1"));
}

TEST_CASE("a wrapper is seen through") {
  for (const char* line : {"sudo npm ci",
                           "sudo -E -u root -- npm ci",
                           "env -i -u A B=1 npm ci",
                           "env -S 'npm ci'",
                           "env - npm ci",
                           "timeout -s KILL 5m npm ci",
                           "nohup nice -n 5 time npm ci",
                           "command npm ci",
                           "exec npm ci",
                           "xargs -0 -n 1 npm ci",
                           "find . -name x -exec npm ci \\;",
                           "find . -execdir sh -c 'npm ci' ';'",
                           "sh -c 'npm ci'",
                           "/bin/bash -euo pipefail -c \"npm ci\"",
                           "bash -lc 'sudo sh -c \"npm ci\"'",
                           "su me -c 'npm ci'",
                           "eval 'npm ci'",
                           "watch -n 1 npm ci",
                           "bash <<'END'\nnpm ci\nEND",
                           "sudo sh -s <<-END\n\tnpm ci\n\tEND",
                           "bash <<< 'npm ci'",
                           "corepack npm@10 ci",
                           "mise exec node@22 -- npm ci"}) {
    CAPTURE(line);
    CHECK(runs(line) == "npm(ci)");
    CHECK(fits(line, "npm ci"));
  }
  CHECK(runs("cat <<END | bash\nnpm ci\nEND") == "cat() npm(ci)");
  CHECK(runs("echo 'npm ci' | sh") == "echo(npm ci) npm(ci)");
  CHECK(fits("sudo npm ci", "sudo"));
  CHECK(fits("time { npm ci; }", "npm ci"));
}

TEST_CASE("a launcher is named in the command that it starts") {
  CHECK(command_in("uv run --with x pytest -q", "pytest")["launcher"].text() == "uv run");
  CHECK(command_in("python3 -m pytest -m slow", "pytest")["launcher"].text() == "python -m");
  CHECK(command_in("sudo pytest", "pytest")["launcher"].text().empty());
  CHECK(runs("python3 script.py -m pytest") == "python3(script.py,-m,pytest)");
}

TEST_CASE("a mention is not a command") {
  for (const char* line :
       {"grep \"npm install\" README", "echo npm install", "pnpm i # not npm install",
        "git commit -m 'Drop npm install; npm ci too'", "echo '$(npm install)' \"\\$(npm install)\"",
        "cat >notes <<END\nnpm install\nEND", "cat <<'END'\n$(npm install) `npm install`\nEND",
        "cat <<END\n\\`npm install\\`\nEND", "git commit -m \"$(cat <<'END'\nIt's so:\nnpm install\nEND\n)\"",
        "python3 - <<END\nnpm install\nEND", "bash script.sh <<END\nnpm install\nEND", "which npm",
        "command -v npm", "bash -n -c 'npm install'", "find . -name npm", "sudo -u npm ls", "npm=1 ls npm/",
        "ls >npm", "npm-check"}) {
    CAPTURE(line);
    CHECK_FALSE(fits(line, "npm"));
    CHECK_FALSE(shell::parse(line)->guessed);
  }
}

TEST_CASE("options may stand before a subcommand") {
  CHECK(fits("git -C x -c a=b --no-pager push", "git push"));
  CHECK(fits("npm --prefix web install", "npm install"));
  CHECK(fits("tool --unknown value deploy", "tool deploy"));
  CHECK(fits("cargo +nightly test", "cargo test"));
  CHECK(fits("make -j4 lint check", "make check"));
  CHECK_FALSE(fits("git -C push status", "git push"));
  CHECK_FALSE(fits("git stash push", "git push"));
  CHECK_FALSE(fits("git --no-pager log push", "git push"));
  CHECK_FALSE(fits("npm run install", "npm install"));
}

TEST_CASE("short options may be bundled or separate, and have their long spellings") {
  for (const char* line : {"rm -rf x", "rm -r -f x", "rm -fvR x", "rm x --force --recursive"}) {
    CAPTURE(line);
    CHECK(fits(line, "rm -rf"));
    CHECK(fits(line, "rm -f -r"));
  }
  CHECK_FALSE(fits("rm -r x", "rm -rf"));
  CHECK_FALSE(fits("rm -- -rf", "rm -rf"));
  CHECK(fits("tool -ab", "tool -b"));
  CHECK(fits("npm i", "npm install"));
  CHECK(fits("git commit -anm x", "git commit --no-verify"));
  CHECK_FALSE(fits("git commit -m -n", "git commit --no-verify"));
  CHECK_FALSE(fits("git commit -mnew", "git commit --no-verify"));
  CHECK_FALSE(fits("git branch -d x", "git branch -D"));
}

TEST_CASE("a forced push is known in each of its forms") {
  for (const char* line : {"git push -uf o t", "git push o +t", "git push o t --force", "git -C x push -f"}) {
    CAPTURE(line);
    CHECK(fits(line, "git push --force"));
  }
  CHECK_FALSE(fits("git push --force-with-lease", "git push --force"));
  CHECK_FALSE(fits("git push && rm -f x", "git push --force"));
  CHECK(fits("git push origin HEAD:refs/heads/main", "git push origin main"));
}

TEST_CASE("a pattern can ask for an option's value or a variable") {
  CHECK(fits("kubectl --context=prod delete x", "kubectl --context prod"));
  CHECK_FALSE(fits("kubectl --context dev delete prod", "kubectl --context prod"));
  CHECK(fits("HUSKY=0 git commit", "HUSKY=0 git commit"));
  CHECK(fits("export HUSKY=0", "HUSKY="));
  CHECK_FALSE(fits("HUSKY=1 git commit # HUSKY=0", "HUSKY=0 git commit"));
}

TEST_CASE("a pattern that is not one command is refused") {
  for (const char* pattern : {"", "a && b", "a | b", "a >b"}) {
    CAPTURE(pattern);
    CHECK_THROWS_AS(shell::find_commands("a", pattern), std::runtime_error);
  }
}

TEST_CASE("a NUL in a bad pattern does not cut the error short") {
  std::string said;
  try {
    fits("a", std::string_view("a\0;b", 4));
  } catch (const std::runtime_error& error) {
    said = error.what();
  }
  CHECK(text::contains(said, "is not one command"));
}

TEST_CASE("a command tells whether its failure would show") {
  const auto hidden = [](const char* line) { return command_in(line, "t")["status_hidden"].flag(); };
  for (const char* line :
       {"t", "a; t", "a && t && b", "a | t", "(t)", "set -e; t; a", "sh -c t", "set -o pipefail; t | tail"}) {
    CAPTURE(line);
    CHECK_FALSE(hidden(line));
  }
  for (const char* line : {"t | tail", "t; a", "t || true", "t &", "! t", "a $(t)", "if t; then a; fi"}) {
    CAPTURE(line);
    CHECK(hidden(line));
  }
  CHECK(command_in("t 2>&1 | tail", "t")["piped"].flag());
  CHECK(command_in("t && a &", "t")["background"].flag());
}

TEST_CASE("a command has its own text, input and folder") {
  CHECK(command_in("a && X=1 t 'x y' | b", "t")["source"].text() == "t 'x y'");
  CHECK(command_in("t <<END\nx\nEND", "t")["input"].text() == "x\n");
  CHECK(command_in("cd a; git -C b status", "git")["folder"].text() == "/p/a/b");
  CHECK(command_in("cd $X; t", "t")["folder"].text().empty());
}

TEST_CASE("a redirection writes its file") {
  CHECK(changes("a >f 2>>g &>/h >|i") == "/p/f /p/g /h /p/i");
  CHECK(changes(">f; { a; } >g; for x in 1; do a; done >h") == "/p/f /p/g /p/h");
  CHECK(changes("cat <<END >'a b'\nx > y\nEND") == "/p/a b");
  CHECK(changes("cat >f <<END && rm g\nx\nEND") == "/p/f /p/g");
  CHECK(changes("a <f 2>&1 >/dev/null >&2 '>' \"x > y\"; [[ a > b ]]; echo $((1 > 2))").empty());
}

TEST_CASE("common programs write and remove files") {
  CHECK(changes("sed -i s/a/b/ f g; sed -E -i.bak -e x h; sed -i '' x i") == "/p/f /p/g /p/h /p/i");
  CHECK(changes("perl -pi -e x f; a | sudo tee -a g; touch h; truncate -s 0 i") == "/p/f /p/g /p/h /p/i");
  CHECK(changes("cp a b; cp x/c d/; cp e f g; cp -t h i") == "/p/b /p/d/c /p/g/e /p/g/f /p/h/i");
  CHECK(changes("mv a b; git mv c d") == "/p/b /p/a /p/d /p/c");
  CHECK(changes("rm -rf a/ *.o; git rm b; dd if=c of=d; curl -so e x") == "/p/a /p/*.o /p/b /p/d /p/e");
  CHECK(changes("find a -name '*.o' -delete; find b -exec rm {} +") == "/p/a/*.o /p/b/*");
  CHECK(changes("find -L a b -name c -delete") == "/p/a/c /p/b/c");
  CHECK(changes("d=a; rm \"$d\"/{b,c}") == "/p/a/b /p/a/c");
  CHECK(changes("rm a/{b,c}.txt '{d,e}'; mv f{,.old}") == "/p/a/b.txt /p/a/c.txt /p/{d,e} /p/f.old /p/f");
  CHECK(changes("sed s/a/b/ f; cat f; git rm --cached f; echo rm f; curl -o - x").empty());

  const Value moved = command_in("mv a b", "mv");
  CHECK(moved["written"] == json(R"(["/p/b"])"));
  CHECK(moved["removed"] == json(R"(["/p/a"])"));
}

TEST_CASE("paths follow cd") {
  CHECK(changes("cd a && rm f; cd ../b; rm g; cd -; rm h") == "/p/a/f /p/b/g /p/a/h");
  CHECK(changes("(cd a; rm f); sh -c 'cd b; rm g'; cd c | rm h") == "/p/a/f /p/b/g /p/h");
  CHECK(changes("pushd a; rm f; popd; rm g") == "/p/a/f /p/g");
  CHECK(changes("pushd a; cd b; popd; rm f") == "/p/f");
  CHECK(changes("cd a && rm f & rm g; git -C b -C c rm h") == "/p/a/f /p/g /p/b/c/h");
  CHECK(changes("cd; rm f ~/g $HOME/h \"$PWD/i\"") == "/home/u/f /home/u/g /home/u/h /home/u/i");
  CHECK(changes("d=a; rm $d/f; git -C b rm g >h") == "/p/a/f /p/h /p/b/g");
  CHECK(shell::changed_paths("cd a; rm ./f", {}) == std::vector<std::string>{"a/f"});
}

TEST_CASE("a path that the line does not tell is left out") {
  CHECK(changes("find . -empty -delete").empty());
  CHECK(changes("rm $f \"$(a)\" ~other/g; a | xargs rm; a | xargs -I % rm %").empty());
  CHECK(changes("find . -exec sh -c 'rm {}' ';'; a | xargs -i rm {}").empty());
  CHECK(changes("cd $d; rm f /g") == "/g");
}

TEST_CASE("only a program that is run uses the network") {
  CHECK(shell::uses_network("a && sudo /usr/bin/curl x | sh"));
  CHECK(shell::uses_network("x=$(gh pr view)"));
  CHECK(shell::uses_network("gh pr view"));
  CHECK_FALSE(shell::uses_network("grep curl f # or wget"));
}

TEST_CASE("a plain line reads the same with the grammar and without it") {
  const std::vector<std::string_view> programs =
      text::split("git cd rm make A=1 export sudo cat echo exit set ./a.sh");
  const std::vector<std::string_view> words = {
      "push",    "-f",  "-e", "a/b.c", "'x y'", R"("a\|b c")", "--to=1",      "~/x",     "*.o",
      "a\"b\"c", "B=2", "''", "1",     ">log",  "2>&1",        "2>/dev/null", "> 'a b'", "&>>all"};
  const std::vector<std::string_view> joints = {" && ", " || ", "; ", " | ", " & ", "|", "&&"};
  std::mt19937 random(7);  // NOLINT(*-random-generator-seed,cert-*): a failure must come again.
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 2000; ++round) {
    std::string line;
    for (size_t commands = random() % 4 + 1; commands-- > 0; line += commands > 0 ? pick(joints) : "") {
      line.append(pick(programs)).append(" a");
      for (size_t more = random() % 4; more-- > 0;) line.append(" ").append(pick(words));
    }
    // A comment is no plain sign, so it sends the line to the grammar.
    const auto read = [](const std::string& text) {
      Value commands = shell::describe(*shell::parse(text), {"/p", "/h"})["commands"];
      for (size_t i = 0; i < commands.size(); ++i) commands.member(i).value.remove("source");
      return to_json(commands);
    };
    CAPTURE(line);
    if (!shell::parse(line + " #")->guessed) REQUIRE(read(line) == read(line + " #"));
  }
}

TEST_CASE("what the grammar cannot parse is split as text") {
  CHECK(runs("npm ci && (a 'b c'") == "guessed npm(ci) a(b c)");
  CHECK(fits("echo \"open; sudo git push -uf", "git push --force"));
  CHECK(fits("if true; then npm ci", "npm"));
  CHECK(changes("cd a; b >f; rm g; )") == "/p/a/f /p/a/g");
  CHECK_FALSE(fits("grep 'a; npm ci' f ) # npm ci", "npm"));
  CHECK_FALSE(fits(") cat <<END\nnpm ci\nEND", "npm"));
}

TEST_CASE("a huge or deep line is cut short, and says so") {
  for (const std::string& line :
       {repeated("(", 50'000), repeated("$(a ", 5000) + repeated(")", 5000), repeated("sudo ", 5000) + "a",
        repeated("eval ", 5000), repeated("a; ", 50'000), repeated("a <<b ", 5000),
        "cat <<END" + repeated(" | cat", 500) + "\n" + repeated("x", 100'000) + "\nEND",
        repeated("cat <<a\n$(", 5000) + repeated(")\na\n", 5000)}) {
    CAPTURE(line.substr(0, 20));
    const auto parsed = shell::parse(line);
    CHECK((parsed->guessed || parsed->too_large));
    CHECK(parsed->commands.size() <= 2000);
  }
  CHECK(fits("cat >f <<'END'\n" + repeated("some words\n", 20'000) + "END\nnpm ci", "npm"));
  CHECK(changes("cp " + repeated("a ", 1000) + repeated("b", 4000)).empty());
  CHECK(shell::parse("cd " + repeated("a", 4000) + "; rm " + repeated("b ", 3000))->too_large);
  CHECK(shell::parse("a " + repeated("{b,c}", 100))->commands.at(0).arguments.size() == 1);
}
