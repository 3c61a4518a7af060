// The figures about speed on a student's page. Each function draws nothing if its data is missing.
#pragma once

#include "model/advice.h"
#include "model/result.h"

#include <glib.h>

void picture_request(GString *page, const MemoryRequest *request);
void picture_speed(GString *page, const SpeedScore *speed);
