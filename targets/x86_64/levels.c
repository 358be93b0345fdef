/* Code for the standard levels of x86-64, which runs on any machine that has the level. */
#include "targets/built_in.h"

const jibe_target_spec target_x86_64_v2 = {
    .name = "x86-64-v2", .parent = "cpu", .cpu = "x86-64-v2"};
const jibe_target_spec target_x86_64_v3 = {
    .name = "x86-64-v3", .parent = "cpu", .cpu = "x86-64-v3"};
const jibe_target_spec target_x86_64_v4 = {
    .name = "x86-64-v4", .parent = "cpu", .cpu = "x86-64-v4"};
