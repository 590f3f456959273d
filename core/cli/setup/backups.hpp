// Where the installer keeps a file as it was. A settings file may hold keys, and git may ignore only that
// very name. So a backup lies beside its file only where no repository could take it.
#pragma once

#include <string>
#include <vector>

namespace canary::cli {

// It gives the start of the backup's path, and makes its folder if need be.
std::string backup_stem(const std::string& file, bool is_in_project);

// Earlier releases put each backup beside its file. This gives those that git could take.
std::vector<std::string> exposed_backups();
void move_backup_away(const std::string& backup);

}  // namespace canary::cli
