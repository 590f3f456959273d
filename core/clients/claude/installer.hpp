#pragma once

#include "clients/installer.hpp"

namespace canary::claude {

const Installer& installer();

}  // namespace canary::claude
