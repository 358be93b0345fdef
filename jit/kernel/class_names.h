/* How a class is written as ordinary bindings, by the parser or by a host.
 *
 * Each member is a `def` or a constant whose name joins the class's and its own with a middle dot,
 * which Python allows in a name and nobody writes: `Point·norm`. One more `def` stands for the
 * class itself, and the default of its parameter describes it:
 *
 *     def Point·class(_=("Point", bases, decorators, members, attributes)): return
 *     Point = jibe.user_class(Point·class)
 *
 * Each of `members` is a pair of strings, its kind and its name. `attributes` are the names that
 * the methods assign on instances. */
#ifndef JIT_KERNEL_CLASS_NAMES_H
#define JIT_KERNEL_CLASS_NAMES_H

#define MEMBER_MARK "·"
#define CLASS_SUFFIX MEMBER_MARK "class"

/* How a host that has classes of its own names their bindings; and the last field of a constant.
 */
#define HOSTS_PREFIX "_" MEMBER_MARK
#define TAG_PREFIX "tag" MEMBER_MARK

/* The global that tells `super()` which class a method is in, as a class or as its `def`'s name. */
#define OWN_CLASS_NAME "__class__"

#endif
