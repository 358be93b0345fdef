target_sources(jibe_objects PRIVATE specialise.c)
target_sources(jibe_objects PRIVATE core/assumed.c core/attempt.c core/callable.c core/catch.c core/diagnose.c core/emit.c core/encoding.c core/fixed_dict.c core/instance.c core/layout.c core/numpy_objects.c core/pin.c
               core/spelling.c core/value.c)
target_sources(jibe_objects PRIVATE scalars/arithmetic.c scalars/bigint.c scalars/compare.c
               scalars/convert.c scalars/promote.c scalars/rules.c)
target_sources(jibe_objects PRIVATE arrays/array.c arrays/broadcast.c arrays/element.c arrays/fill.c
               arrays/fusion.c arrays/overlap.c arrays/widening.c)
target_sources(jibe_objects PRIVATE merging/abstract.c merging/container.c merging/item_types.c merging/join_point.c merging/packed.c merging/variants.c)
target_sources(jibe_objects PRIVATE boundary/box.c boundary/declared.c boundary/foreign.c boundary/encoded.c boundary/handles.c boundary/host_value.c
               boundary/native.c)
target_sources(jibe_objects PRIVATE evaluation/assign.c evaluation/attribute.c evaluation/buffer.c evaluation/builtins.c
               evaluation/call.c evaluation/call_graph.c evaluation/callee.c evaluation/inlining.c evaluation/table.c evaluation/table_primitives.c evaluation/closure.c evaluation/coerce.c evaluation/comparison.c evaluation/constants.c evaluation/encoded_calls.c evaluation/expression.c
               evaluation/display.c evaluation/formula.c evaluation/generator.c evaluation/iterate.c evaluation/library.c evaluation/list.c evaluation/container_primitives.c evaluation/locals.c evaluation/loop.c
               evaluation/names.c evaluation/object.c evaluation/operator.c evaluation/power.c
               evaluation/primitives.c evaluation/raise.c evaluation/resume.c evaluation/statement.c
               evaluation/subscript.c evaluation/syntax_operator.c evaluation/try.c)
target_sources(jibe_objects PRIVATE evaluation/text.c evaluation/text_calls.c)
target_sources(jibe_objects PRIVATE boundary/instances.c evaluation/classes/assigned.c evaluation/classes/crossing.c
               evaluation/classes/dataclasses.c evaluation/classes/description.c evaluation/classes/enums.c
               evaluation/classes/exceptions.c
               evaluation/classes/inspection.c evaluation/classes/instances.c evaluation/classes/members.c)

pkg_check_modules(TOMMATH REQUIRED IMPORTED_TARGET GLOBAL libtommath)
target_link_libraries(jibe_objects PUBLIC PkgConfig::TOMMATH)
