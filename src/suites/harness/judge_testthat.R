# Runs files of testthat, and tells `judge` of each test. The arguments are the files.
# None of it is global, where a submission's names could take the place of those that it uses.
local(envir = new.env(parent = baseenv()), {
  LONGEST_MESSAGE <- 4000
  MOST_FRAMES <- 8
  root <- paste0(normalizePath("."), "/")
  own_files <- paste0(root, readLines("../judge/own", encoding = "UTF-8"))
  plan <- sub("\t.*", "", readLines("../judge/plan", encoding = "UTF-8"))
  unlink("../judge/plan")
  secret <- plan[1]
  wanted <- plan[-1]
  not_to_run <- if (file.exists("../judge/not-to-run")) readLines("../judge/not-to-run", warn = FALSE, encoding = "UTF-8")
  # Unlike stdout(), it does not follow a sink.
  channel <- getConnection(1)
  options(keep.source = TRUE, cli.num_colors = 1, crayon.enabled = FALSE)
  suppressPackageStartupMessages(library(testthat))

  as_json <- function(value) {
    if (is.list(value)) {
      fields <- vapply(names(value), function(name) paste0(as_json(name), ":", as_json(value[[name]])), "")
      return(paste0("{", paste(fields, collapse = ","), "}"))
    }
    text <- iconv(enc2utf8(paste(value, collapse = "\n")), "UTF-8", "UTF-8", sub = "?")
    codes <- utf8ToInt(substr(text, 1, LONGEST_MESSAGE))
    is_special <- codes < 32 | codes == 34 | codes == 92
    characters <- ifelse(is_special, sprintf("\\u%04x", codes), intToUtf8(codes, multiple = TRUE))
    paste0('"', paste(characters, collapse = ""), '"')
  }

  emit <- function(event, value = list()) {
    writeLines(paste0("\n", secret, '{"', event, '":', as_json(value), "}"), channel, useBytes = TRUE)
    flush(channel)
  }

  # The file that is being run, the `describe`s that are open, and the names given so far.
  file <- ""
  blocks <- character()
  names_given <- character()
  # What the test that is under way has reported, or NULL between tests.
  results <- NULL

  place_of <- function(srcref) {
    if (!is.null(srcref)) paste0("at ", basename(attr(srcref, "srcfile")$filename), ":", srcref[1])
  }

  report_of <- function(result) {
    is_error <- inherits(result, "expectation_error")
    status <- if (is_error) "error" else if (inherits(result, "expectation_skip")) "skipped" else "failed"
    calls <- if (is_error) rev(as.list(result$trace$call))
    places <- unlist(lapply(c(lapply(calls, attr, "srcref"), list(result$srcref)), place_of))
    places <- unique(places[!startsWith(as.character(places), "at judge_")])
    list(status = status, kind = "an error", message = result$message, trace = utils::head(places, MOST_FRAMES))
  }

  Listener <- R6::R6Class(inherit = testthat::Reporter, public = list(
    add_result = function(context, test, result) {
      if (inherits(result, c("expectation_success", "expectation_warning"))) return()
      if (!is.null(results)) {
        results <<- c(results, list(result))
      } else if (inherits(result, "expectation_error")) {
        emit("broken", c(list(file = file), report_of(result)))
      } else if (inherits(result, "expectation_skip")) {
        emit("left-out", c(list(id = file), report_of(result)))
      }
    }
  ))

  FALSE_CLAIMS <- alist(
    expect_true(FALSE), expect_false(TRUE), expect_equal(1, 2), expect_identical(1, 2), expect_null(1),
    expect_error(1), expect_length(1, 2), expect_match("a", "b"), expect_gt(1, 2), expect_lt(2, 1)
  )
  originals <- mget(c("expect", vapply(FALSE_CLAIMS, function(claim) format(claim[[1]]), "")), asNamespace("testthat"))

  check_expectations <- function(env) {
    is_core_kept <- identical(testthat::expect, originals$expect)
    for (claim in FALSE_CLAIMS) {
      name <- format(claim[[1]])
      if (is_core_kept && identical(get0(name, env, "function"), originals[[name]])) next
      passes <- tryCatch(is.list(list(eval(claim, env))), error = function(failure) FALSE)
      if (passes) emit("tampering", paste0("it replaces ", name, ", so no test counts"))
    }
  }

  # Whether a test is in one of the submission's files.
  is_own <- function(code) {
    written_in <- attr(code, "srcfile")
    sourced <- lapply(sys.frames(), get0, x = "ofile", mode = "character", inherits = FALSE)
    any(normalizePath(as.character(c(written_in$filename, unlist(sourced))), mustWork = FALSE) %in% own_files)
  }

  real_test_that <- testthat::test_that

  # A test within another is part of that one.
  run_test <- function(description, code, env) {
    if (is_own(code)) return(invisible(TRUE))
    run <- function() eval(as.call(list(real_test_that, description, code)), env)
    if (!is.null(results)) return(run())
    name <- gsub("[\t\r\n]", " ", paste(c(file, blocks, description), collapse = " > "))
    names_given <<- c(names_given, name)
    namesakes <- sum(names_given == name)
    id <- if (namesakes > 1) paste0(name, " (", namesakes, ")") else name
    test <- list(id = id, file = file, class = paste(blocks, collapse = " > "))
    emit("has", test)
    if (length(wanted) && !id %in% wanted || id %in% not_to_run) return(invisible(TRUE))
    results <<- list()
    on.exit(results <<- NULL)
    emit("start", id)
    run()
    check_expectations(env)
    emit("end", c(test, if (length(results)) report_of(results[[1]]) else list(status = "passed")))
    invisible(!length(results))
  }

  tell_of_breaking <- function(error) {
    whole <- list(file = file, class = paste(blocks, collapse = " > "))
    emit("broken", c(whole, status = "error", kind = "an error", message = conditionMessage(error)))
  }

  replacements <- list(
    test_that = function(desc, code) run_test(desc, substitute(code), parent.frame()),
    it = function(description, code = NULL) run_test(description, substitute(code), parent.frame()),
    describe = function(description, code) {
      outer <- blocks
      on.exit(blocks <<- outer)
      blocks <<- c(blocks, description)
      env <- list2env(replacements["it"], parent = parent.frame())
      code <- substitute(code)
      if (!is.null(results)) return(invisible(eval(code, env)))
      # An error in a block's own code costs only the rest of that block, and an expectation there nothing.
      go_on <- function(expectation) {
        if (is.null(results)) for (name in c("continue_test", "muffle_expectation")) tryInvokeRestart(name)
      }
      invisible(tryCatch(withCallingHandlers(eval(code, env), expectation = go_on), error = tell_of_breaking))
    }
  )
  for (holder in list(asNamespace("testthat"), as.environment("package:testthat"))) {
    for (name in intersect(names(replacements), names(holder))) {
      unlockBinding(name, holder)
      assign(name, replacements[[name]], holder)
    }
  }

  # testthat runs a file in its folder, but one that is meant for Rscript may source from the root.
  sources_from_the_root <- function(path) {
    calls <- Filter(function(one) is.call(one) && identical(one[[1]], quote(source)), as.list(parse(path)))
    paths <- as.character(unlist(Filter(is.character, lapply(calls, `[[`, 2))))
    any(file.exists(paths) & !file.exists(file.path(dirname(path), paths)))
  }

  run_file <- function(path) {
    if (file.exists("DESCRIPTION") && dirname(path) == "tests/testthat") {
      package <- unname(read.dcf("DESCRIPTION")[1, "Package"])
      testthat::test_file(path, reporter = Listener$new(), package = package, load_package = "source")
    } else if (sources_from_the_root(path)) {
      testthat::with_reporter(Listener$new(), testthat::source_file(path, new.env(parent = globalenv()), chdir = FALSE))
    } else {
      testthat::test_file(path, reporter = Listener$new())
    }
  }

  for (file in commandArgs(trailingOnly = TRUE)) {
    if (length(wanted) && !any(startsWith(wanted, paste0(file, " > ")))) next
    setwd(root)
    emit("hook", list(file = file))
    tryCatch(run_file(file), error = tell_of_breaking)
  }
  emit("done")
})
