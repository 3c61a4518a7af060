// The source listing on a student's page.
#pragma once

#include "report/page/section.h"

// Writes nothing if the section has no sources.
void listing_write(const Section *section);
