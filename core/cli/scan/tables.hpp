// The report's tables, as plain text. The views only lay them out.
#pragma once

#include "cli/columns.hpp"
#include "cli/scan/report.hpp"

namespace canary::cli {

// Each table has no rows if there is nothing to show. `most` limits the rows.
Table findings_table(std::initializer_list<const Tallies*> counts_by_code);
Table rules_table(const Report& report, size_t most);
Table fill_table(const Fill& fill, size_t most_tools);
Table largest_table(const Report& report, size_t most);
Table largest_table(const Profile& session, size_t most);
Table rereads_table(const Fill& fill, size_t most);
Table trends_table(const Trends& trends);

std::vector<std::pair<std::string, Tally>> most_tokens(const Tallies& tallies, size_t most);

// It names the tool and its target. A path inside the folder is relative to it.
std::string describe(const Share& result, const std::string& folder);

std::string rough(int64_t tokens);                          // It writes 24,100 as "24k".
std::string counted(int64_t count, std::string_view noun);  // It gives "1 turn" or "2 turns".
std::string percent(int64_t part, int64_t whole);

}  // namespace canary::cli
