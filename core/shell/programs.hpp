// What canary knows about common programs. This is only data. Each list has spaces between its words.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace canary::shell {

// A command is a program, or a program and its subcommand.
struct Options {
  std::string_view command;
  // These take a value, which may be the next word.
  std::string_view with_value = {};
  // These take a value only if it is attached, as in `sed -i.bak`.
  std::string_view with_suffix = {};
  // In each of these pairs, the first is another way to write the second. A subcommand can be one too.
  std::string_view spellings = {};
};

inline constexpr std::string_view grep_options =
    "-e -f -A -B -C -m --regexp --file --include --exclude --exclude-dir --max-count --context";

inline constexpr auto known_options = std::to_array<Options>({
    {"git", "-C -c --git-dir --work-tree --namespace --config-env"},
    {"git add", "", "", "-A=--all -f=--force -u=--update -p=--patch -n=--dry-run"},
    {"git branch", "", "", "-d=--delete -D=--delete -D=--force -f=--force -m=--move -M=--move -M=--force"},
    {"git checkout", "-b -B", "", "-f=--force"},
    {"git clean", "-e --exclude", "", "-f=--force -n=--dry-run"},
    {"git commit", "-m -F -C -c -t --message --file --author --date --fixup --squash --trailer", "-u -S",
     "-n=--no-verify -a=--all -m=--message -F=--file -s=--signoff -S=--gpg-sign"},
    {"git config", "-f --file"},
    {"git merge", "-m -F -s -X"},
    {"git pull", "-s -X", "", "-r=--rebase"},
    {"git push", "-o --push-option --repo", "", "-f=--force -u=--set-upstream -d=--delete -n=--dry-run"},
    {"git rebase", "-x -s -X --exec --onto", "", "-i=--interactive"},
    {"git restore", "-s --source", "", "-S=--staged -W=--worktree"},
    {"git rm", "", "", "-f=--force -n=--dry-run"},
    {"git stash", "-m --message", "", "-u=--include-untracked"},
    {"git switch", "-c -C", "", "-f=--force"},
    {"git tag", "-m -F -u", "", "-d=--delete -f=--force"},
    {"gh", "-R --repo --title --body --search --label"},

    {"npm", "-C -w --prefix --workspace --registry --loglevel --cache --userconfig --package", "",
     "i=install add=install t=test run-script=run rm=uninstall remove=uninstall un=uninstall up=update "
     "x=exec -g=--global -D=--save-dev -f=--force"},
    {"pnpm", "-C -F --dir --filter --package", "",
     "i=install t=test rm=remove up=update -g=--global -D=--save-dev"},
    {"yarn", "--cwd", "", "-D=--dev"},
    {"bun", "-F --cwd --filter", "", "i=install a=add rm=remove -g=--global"},
    {"npx", "-p --package"},
    {"bunx", "-p --package"},
    {"python", "-m -c -W -X"},
    {"python3", "-m -c -W -X"},
    {"pip", "", "", "-U=--upgrade -e=--editable -r=--requirement"},
    {"uv", "-p --python --project --directory --with --extra --group --package --env-file --from"},
    {"uvx", "-p --python --with --from"},
    {"poetry", "-C -P --directory --project"},
    {"conda", "-n -p --name --prefix"},
    {"cargo", "-C -Z -p --config --color --package --manifest-path", "", "t=test b=build c=check r=run"},
    {"go", "-C"},
    {"make", "-C -f -I --directory --file", "-j"},
    {"docker", "-H -c --host --context --config"},
    {"docker compose", "-f -p --file --project-name --profile --env-file", "", "-v=--volumes -d=--detach"},
    {"docker-compose", "-f -p --file --project-name --profile --env-file", "", "-v=--volumes -d=--detach"},
    {"kubectl", "-n --namespace --context --kubeconfig"},

    {"rm", "", "", "-r=--recursive -R=--recursive -f=--force"},
    {"cp", "-t -S --target-directory", "", "-r=--recursive -R=--recursive -f=--force -t=--target-directory"},
    {"mv", "-t -S --target-directory", "", "-f=--force -t=--target-directory"},
    {"ln", "-t -S --target-directory", "", "-s=--symbolic -f=--force -t=--target-directory"},
    {"install", "-t -m -o -g --target-directory --mode --owner --group", "", "-t=--target-directory"},
    {"chmod", "", "", "-R=--recursive"},
    {"touch", "-d -r -t --date --reference"},
    {"truncate", "-s -r --size --reference"},
    {"sed", "-e -f -l --expression --file", "-i", "-i=--in-place -e=--expression -f=--file"},
    {"perl", "-e -E", "-i -I -M -m -F", "-i=--in-place -e=--expression -E=--expression"},
    {"grep", grep_options, "", "-e=--regexp -f=--file"},
    {"egrep", grep_options, "", "-e=--regexp -f=--file"},
    {"fgrep", grep_options, "", "-e=--regexp -f=--file"},
    {"rg",
     "-e -f -A -B -C -m -g -t -T -r -M -j --regexp --file --glob --type --replace --max-count --context", "",
     "-e=--regexp -f=--file"},
    {"awk", "-F -v -f", "", "-f=--file"},
    {"cut", "-d -f -c -b"},
    {"sort", "-o -k -t -S -T --output", "", "-o=--output"},
    {"curl",
     "-o -X -H -d -u -F -A -w -m -b -c -e -T -x -D --output --request --header --data "
     "--data-raw --data-binary --data-urlencode --json --form --user --cookie --cookie-jar --cacert --cert "
     "--key "
     "--write-out --user-agent --referer --proxy",
     "", "-o=--output -X=--request -k=--insecure"},
    {"wget", "-O -o -P -T -t -U --output-document", "", "-O=--output-document"},

    {"sudo", "-u -g -h -p -C -D -R -T -U --user --group --chdir", "", "-D=--chdir"},
    {"doas", "-u -C"},
    {"su", "-c -s -g --command", "", "--command=-c"},
    {"env", "-u -C --unset --chdir", "", "-C=--chdir"},
    {"exec", "-a"},
    {"nice", "-n --adjustment"},
    {"ionice", "-c -n"},
    {"time", "-f -o --format --output"},
    {"timeout", "-k -s --kill-after --signal"},
    {"gtimeout", "-k -s --kill-after --signal"},
    {"stdbuf", "-i -o -e"},
    {"flock", "-w -E --timeout"},
    {"watch", "-n --interval"},
    {"xargs", "-I -J -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file", "-i -l -e"},
    {"xvfb-run", "-n -s --server-num --server-args"},
    {"dotenv", "-e -f"},
    {"sh", "-o -O --rcfile"},
});

// These read their options as `sh` does.
inline constexpr std::string_view shells = "sh bash zsh dash ksh ash";

// With these, `-name` is one option and not four.
inline constexpr std::string_view long_options_with_one_dash =
    "find go gofmt java javac terraform tofu xcodebuild gcc g++ clang clang++ openssl ffmpeg";

// These take targets or files in any order, and have no subcommands.
inline constexpr std::string_view without_subcommands =
    "make gmake just task rake ninja gradle gradlew mvn mvnw rm rmdir cp mv cat chmod chown kill pkill "
    "killall pytest";

// A wrapper runs the command that follows its own words.
struct Wrapper {
  std::string_view command;
  // It has this many operands of its own, such as the time for `timeout`.
  uint8_t operands = 0;
  // A launcher is a project's tool, which chooses the program or its environment.
  bool launcher = false;
};

inline constexpr auto wrappers = std::to_array<Wrapper>({
    {"sudo"},
    {"doas"},
    {"env"},
    {"command"},
    {"builtin"},
    {"exec"},
    {"nohup"},
    {"setsid"},
    {"nice"},
    {"ionice"},
    {"time"},
    {"stdbuf"},
    {"unbuffer"},
    {"caffeinate"},
    {"busybox"},
    {"xargs"},
    {"xvfb-run"},
    {"cross-env"},
    {"dotenv"},
    {"timeout", 1},
    {"gtimeout", 1},
    {"flock", 1},
    {"npx", 0, true},
    {"pnpx", 0, true},
    {"bunx", 0, true},
    {"uvx", 0, true},
    {"corepack", 0, true},
    {"npm exec", 0, true},
    {"pnpm exec", 0, true},
    {"pnpm dlx", 0, true},
    {"yarn exec", 0, true},
    {"yarn dlx", 0, true},
    {"bun x", 0, true},
    {"uv run", 0, true},
    {"poetry run", 0, true},
    {"pipenv run", 0, true},
    {"pipx run", 0, true},
    {"pdm run", 0, true},
    {"hatch run", 0, true},
    {"conda run", 0, true},
    {"bundle exec", 0, true},
    {"mise exec", 0, true},
    {"mise x", 0, true},
});

enum class Effect : uint8_t {
  writes,          // It writes each operand.
  removes,         // It removes each operand.
  copies,          // It writes the last operand, or files in that folder.
  moves,           // It also removes the other operands.
  edits_in_place,  // With its option, it writes each operand but the script.
  writes_option,   // It writes the value of its option.
};

struct Changer {
  std::string_view command;
  Effect effect;
  std::string_view option = {};
};

inline constexpr auto changers = std::to_array<Changer>({
    {"tee", Effect::writes},
    {"touch", Effect::writes},
    {"truncate", Effect::writes},
    {"rm", Effect::removes},
    {"rmdir", Effect::removes},
    {"unlink", Effect::removes},
    {"git rm", Effect::removes},
    {"cp", Effect::copies},
    {"ln", Effect::copies},
    {"install", Effect::copies},
    {"mv", Effect::moves},
    {"git mv", Effect::moves},
    {"sed", Effect::edits_in_place, "--in-place"},
    {"perl", Effect::edits_in_place, "--in-place"},
    {"sort", Effect::writes_option, "--output"},
    {"curl", Effect::writes_option, "--output"},
    {"wget", Effect::writes_option, "--output-document"},
});

inline constexpr std::string_view tests_of_find =
    "-empty -size -mtime -mmin -atime -ctime -newer -user -perm -path -ipath -iname -regex -not !";

// These show the text of the files that they are given.
inline constexpr std::string_view readers =
    "cat tac nl head tail less more bat zcat strings xxd od hexdump base64 cut sort uniq diff pdftotext";
// These do so too, but their first operand is a pattern or a script.
inline constexpr std::string_view readers_with_script = "grep egrep fgrep rg sed awk jq yq";

inline constexpr std::string_view network_programs =
    "curl wget gh glab ssh scp sftp nc ncat lynx w3m links dig xh http https httpie curlie aws gcloud gsutil "
    "az "
    "rclone Invoke-WebRequest Invoke-RestMethod iwr irm";

// With one of the subcommands, each of these prints what a registry says.
inline constexpr std::string_view registry_clients = "npm pnpm yarn bun pip pip3 cargo gem brew docker helm";
inline constexpr std::string_view registry_questions = "view v info show search index";

// These can be given a script in the command line.
inline constexpr std::string_view interpreters = "python python3 node deno bun ruby perl php";

inline constexpr std::string_view with_subcommands =
    "git gh glab jj hg svn npm pnpm yarn bun deno pip pip3 uv poetry conda cargo go make just task mise rake "
    "bundle gem composer dotnet mvn gradle docker docker-compose podman kubectl helm terraform aws gcloud az "
    "brew apt apt-get systemctl";

}  // namespace canary::shell
