// The speed on a student's page: how it was marked, the advice and the forecast.
#pragma once

#include "report/page/section.h"

// Whether `result` has a forecast or a measured time. If not, the section is not written.
bool speed_section_exists(const Result *result);
void speed_section_write(const Section *section);
