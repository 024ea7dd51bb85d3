#lang racket/base
;; Runs files of RackUnit, and tells `judge` of each test. The arguments are the files.
(require json
         racket/file
         racket/string
         rackunit
         (only-in rackunit/private/check-info current-check-info info-value->string)
         syntax/modread)

(define LONGEST-MESSAGE 4000)
(define MOST-FRAMES 8)
(define root (path->string (current-directory)))
(define (in-root path) (simplify-path (build-path root path)))
(define own-files (map in-root (file->lines "../judge/own")))
(define plan (for/list ([line (file->lines "../judge/plan")]) (car (regexp-split #rx"\t" line))))
(delete-file "../judge/plan")
(define wanted (cdr plan))
(define not-to-run (if (file-exists? "../judge/not-to-run") (file->lines "../judge/not-to-run") null))
(define channel (current-output-port))
;; What a test prints before it is stopped would otherwise be lost.
(file-stream-buffer-mode channel 'line)

(define (emit event [value (hasheq)])
  (fprintf channel "\n~a~a\n" (car plan) (jsexpr->string (hasheq event value)))
  (flush-output channel))

(define current-file (make-parameter ""))
;; 'between, 'test, or 'own while the submission's modules are run, whose tests do not count.
(define stage 'between)
(define names-given (make-hash))
;; A name that the test under way has used and the submission lacks.
(define lacked #f)

(define (info-named name infos)
  (for/first ([info infos] #:when (eq? (check-info-name info) name))
    (info-value->string (check-info-value info))))

(define (trace-of raised)
  (define frames (if (exn? raised) (continuation-mark-set->context (exn-continuation-marks raised)) '()))
  (define places
    (for*/list ([frame frames]
                [place (in-value (cdr frame))]
                #:when (and place (string-prefix? (format "~a" (srcloc-source place)) root)))
      (format "at ~a:~a" (srcloc-source place) (srcloc-line place))))
  (string-join (for/list ([place places] [_ MOST-FRAMES]) place) "\n"))

(define (message-of-check failure)
  (define infos (exn:test:check-stack failure))
  (define has-sides? (info-named 'actual infos))
  (define lines
    (for*/list ([name (if has-sides? '(actual expected message) '(name params exception-message message))]
                [value (in-value (info-named name infos))]
                #:when value)
      (format "~a: ~a" name value)))
  (string-trim (string-join (cons (exn-message failure) lines) "\n")))

(define (report-of raised)
  (define is-check? (exn:test:check? raised))
  (define message
    (cond [is-check? (message-of-check raised)] [(exn? raised) (exn-message raised)] [else (format "~e" raised)]))
  (define place (and is-check? (info-named 'location (exn:test:check-stack raised))))
  (hasheq 'file (current-file)
          'status (if is-check? "failed" "error")
          'kind (format "~a" (or (and (exn? raised) (object-name raised)) "a raised value"))
          'message (substring message 0 (min (string-length message) LONGEST-MESSAGE))
          'trace (if place (format "at ~a" place) (trace-of raised))))

(define (unbound name)
  (exn:fail:contract:variable (format "~a is not defined, or not provided" name) (current-continuation-marks) name))

(define (use-lacking name)
  (set! lacked name)
  (raise (unbound name)))

;; A check that stands alone is known by its line. Namesakes are `name`, `name (2)` and so on.
(define (id-for suites name)
  (define line (regexp-match #px":(\\d+):\\d+$" (or (info-named 'location (current-check-info)) "")))
  (define own-name (or name (if line (format "line ~a" (cadr line)) "test")))
  (define whole (regexp-replace* #rx"[\t\r\n]" (string-join `(,(current-file) ,@suites ,own-name) " > ") " "))
  (hash-update! names-given whole add1 0)
  (define count (hash-ref names-given whole))
  (if (> count 1) (format "~a (~a)" whole count) whole))

(define (result-of action)
  (set! lacked #f)
  (define report
    (with-handlers ([(λ (_) #t) report-of])
      (parameterize ([current-check-around (λ (check) (check))] [current-custodian (make-custodian)])
        (action))
      (hasheq 'file (current-file) 'status "passed")))
  ;; A test may expect an exception, and so have caught ours.
  (if lacked (report-of (unbound lacked)) report))

;; A test within another is part of that one.
(define (run-one suites name action)
  (case stage
    [(test) (action)]
    [(between)
     (define id (id-for suites name))
     (emit 'has (hasheq 'id id 'file (current-file)))
     (when (and (or (null? wanted) (member id wanted)) (not (member id not-to-run)))
       (set! stage 'test)
       (emit 'start id)
       (emit 'end (hash-set (result-of action) 'id id))
       (set! stage 'between))]))

(define (run-suite suite [verbosity #f] #:wait? [wait? #f])
  (unless (eq? stage 'own)
    (foldts-test-suite (λ (_ name before after suites) (before) (append suites (list name)))
                       (λ (_ name before after suites inner) (after) suites)
                       (λ (_ name action suites) (run-one suites name action) suites)
                       '()
                       suite))
  0)

(define (declare path form)
  (parameterize ([current-module-declare-name (module-path-index-resolve (module-path-index-join path #f))])
    (eval form)))

(define (replace-runners)
  (declare 'rackunit/text-ui
           `(module text-ui racket/base (provide run-tests) (define (run-tests . all) (apply ,run-suite all))))
  (declare 'rackunit/gui
           `(module gui racket/base
              (provide test/gui)
              (define (test/gui #:wait? [wait? #f] . all) (for-each ,run-suite all))))
  (eval `(module judge-lacking racket/base
           (require (for-syntax racket/base))
           (provide stand-in)
           (define (use name) (,use-lacking name))
           (define-syntax (stand-in form)
             (with-syntax ([name (if (identifier? form) form (car (syntax-e form)))]) #'(use 'name))))))

(define (read-module path)
  (call-with-input-file path
    (λ (in) (port-count-lines! in) (with-module-reading-parameterization (λ () (read-syntax path in))))))

(define (with-stand-ins form names)
  (define imports (for/list ([name names]) `(#%require (rename 'judge-lacking ,name stand-in))))
  (syntax-case form ()
    [(module name language (opening body ...))
     (pair? names)
     (datum->syntax #f `(,#'module ,#'name ,#'language (,#'opening ,@imports ,@(syntax->list #'(body ...)))))]
    [_ form]))

;; Each name that the submission lacks gets a stand-in, so that it costs only the tests that use it.
(define (declare-tests path [lacking '()])
  (define (new-lack error)
    (define place (and (exn:fail:syntax:unbound? error) (car (exn:fail:syntax-exprs error))))
    (and (identifier? place) (equal? (syntax-source place) path) (not (memq (syntax-e place) lacking)) (syntax-e place)))
  (with-handlers ([new-lack (λ (error) (declare-tests path (cons (new-lack error) lacking)))])
    (parameterize ([current-load-relative-directory (simplify-path (build-path path 'up))])
      (declare path (check-module-form (with-stand-ins (read-module path) lacking) 'tests path)))))

(define (exports-of module)
  (define-values (variables macros) (module->exports module))
  (for*/list ([phase (append variables macros)] [export (cdr phase)]) (car export)))

(define (is-rackunits? module name)
  (define (binding-from source)
    (parameterize ([current-namespace (variable-reference->empty-namespace (#%variable-reference))])
      (namespace-require `(for-label (only ,source ,name)))
      (define binding (identifier-label-binding (namespace-symbol->identifier name)))
      (list (module-path-index-resolve (car binding)) (cadr binding))))
  (equal? (binding-from 'rackunit) (binding-from `(file ,(path->string module)))))

(define (run-own-module module tests)
  (for ([name (exports-of module)]
        #:when (regexp-match? #rx"^(check|test)-" (symbol->string name))
        #:when (and (memq name (exports-of 'rackunit)) (string-contains? tests (format "(~a " name))))
    (unless (with-handlers ([exn:fail? (λ (_) #f)]) (is-rackunits? module name))
      (emit 'doubt (format "it provides its own ~a, which the tests may use" name))))
  (set! stage 'own)
  (parameterize ([current-test-case-around void] [current-check-around void])
    (dynamic-require module #f))
  (set! stage 'between))

(define (run-file path)
  (define real-exit (exit-handler))
  (declare-tests path)
  (for ([module own-files] #:when (module-declared? module))
    (run-own-module module (file->string path)))
  (define submodules (for/list ([name '(test main)]) `(submod ,path ,name)))
  (let/ec leave
    (parameterize ([current-test-case-around (λ (action) (run-one '() (current-test-name) action))]
                   [current-check-around (λ (action) (run-one '() #f action))]
                   ;; A file may well end with (exit (run-tests ...)).
                   [exit-handler (λ (code) (if (eq? stage 'between) (leave) (real-exit code)))])
      (dynamic-require (or (for/first ([one submodules] #:when (module-declared? one)) one) path) #f))))

(define files (current-command-line-arguments))
(current-command-line-arguments (vector))
(namespace-require 'racket/base)
(replace-runners)
(for ([file files]
      #:when (or (null? wanted) (for/or ([id wanted]) (string-prefix? id (format "~a > " file)))))
  (set! stage 'between)
  (emit 'hook (hasheq 'file file))
  (parameterize ([current-file file] [current-directory (simplify-path (build-path (in-root file) 'up))])
    (with-handlers ([(λ (_) #t) (λ (raised) (emit 'broken (hash-set (report-of raised) 'status "error")))])
      (run-file (in-root file)))))
(emit 'done)
