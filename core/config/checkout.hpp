// One repository is one project. This finds the repository of a path, without running git.
#pragma once

#include <optional>
#include <string>

namespace canary {

struct Checkout {
  std::string tree;        // This working tree holds the path.
  std::string repository;  // This is the main working tree, which is the same for all its worktrees.
  std::string git_folder;

  std::string branch() const;  // It is "" if HEAD is detached.
  // It gives the branch that `git checkout NAME` goes to, or "". The name may be "-".
  std::string branch_named(const std::string& name) const;
  // It gives the path that a file of this working tree has in the main one.
  std::string in_main_tree(const std::string& path) const;
};

// It follows links, and the path need not exist. A repository of dotfiles in the home folder does not count.
std::optional<Checkout> checkout_of(const std::string& path);

// These give the folder itself if that is in no repository.
std::string top_of(const std::string& folder);
std::string repository_of(const std::string& folder);

}  // namespace canary
