// The findings on a student's page.
#pragma once

#include "report/page/section.h"

// Writes nothing if the result has no findings.
void finding_cards_write(const Section *section);
