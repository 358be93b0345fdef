target_sources(jibe_objects PRIVATE
  answers.c arena_text.c call.c callback.c code.c counter.c fake_check.c function.c import.c
  intercept.c journal.c key.c list.c loader.c mode.c modes/profile.c modes/shipped.c modes/span.c
  modes/trace.c module.c op.c outline.c overload.c plugin.c reclaim.c registration.c resolve.c
  retarget.c run.c scope.c session.c show.c source.c specialise.c standard.c symbol.c table.c
  target.c thread.c watch.c)
target_sources(jibe_objects PRIVATE no_compiler.c)
