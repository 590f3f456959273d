// The files that canary has made in the user's home. It deletes no other, wherever the user has put that.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/pack_store.hpp"

namespace canary {

// It gives the files in the folder of sessions by session, as far as their names tell. It opens none.
std::map<std::string, std::vector<std::string>> files_named_after_sessions();

// It looks into those files, and deletes the ones that really are canary's.
void remove_session_files(const std::string& id, const std::vector<std::string>& files);

// People keep their home in git, and what canary stores there quotes their sessions.
void keep_out_of_git();

std::vector<std::string> kept_answers();  // These are the files with a model's answers.

// It drops what canary has noted about the pack's detectors and sinks, outside any session.
void forget_instances_of(const Pack& pack);

// It deletes all that canary keeps, but for backups and the record of installs.
void purge();

}  // namespace canary
