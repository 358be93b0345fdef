"""`match` on literals."""

import numpy as np


def classify(x):
    match x:
        case None:
            return -1
        case 0 | 1 | -2.5:
            return 0
        case "text" | 1 + 2j:
            return 1
        case (7 | 8) as n if n > 7:
            return int(n) * 10
        case n if n < 0:
            return 2
        case _:
            return 3


#: classify(None) == -1
#: classify(1) == 0
#: classify(f32(-2.5)) == 0
#: classify("text") == 1
#: classify(8) == 80
#: classify(7) == 3
#: classify(-4) == 2


def run(program):
    top = 0
    for code in program:
        match int(code) % 4:
            case 0:
                continue
            case 1:
                match top > 2:
                    case True:
                        break
                    case False:
                        top += 1
            case 2:
                top *= 2
        top += 1
    return top


#: run(i32([1, 0, 3, 2, 1, 2])) == 7


def subject_is_evaluated_once(a):
    match take(a):
        case 5:
            return 5
        case other:
            return int(other + a[0])


def take(a):
    a[0] += 1
    return a[0]


#: subject_is_evaluated_once(i64([1])) == 4


def by_dtype(a):
    match a.dtype:
        case np.float32:
            return "single"
    return "other"


#: by_dtype(f32([1])) == "single"
#: by_dtype(f64([1])) == "other"


def failed_guard_still_captures(x):
    match x:
        case y if y > 5:
            pass
    return y


#: failed_guard_still_captures(2) == 2


def takes_apart(x):
    match x:
        case None:
            return 0
        case (1, y):
            return y


#: takes_apart(None) == 0
#! takes_apart((1, 2)) == raises(TypingError, "write a guard", "case (1, y)")
