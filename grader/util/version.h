// clgrade's version.
#pragma once

#define CLGRADE_VERSION "0.1.0"
