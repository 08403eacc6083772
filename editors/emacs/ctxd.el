;;; ctxd.el --- ctxd as a language server for Eglot  -*- lexical-binding: t; -*-

;;; Commentary:

;; For Emacs 29 or later.  Load this file, or copy it into your init file.
;; Eglot runs one server for a buffer, so list only the modes for which you
;; run no server of their own.

;;; Code:

(require 'eglot)

(defvar ctxd-modes '(python-mode python-ts-mode ruby-mode ruby-ts-mode)
  "The major modes that ctxd serves.  Set it before this file is loaded.")

;; With one entry for all of them, one process serves a whole project.
(add-to-list 'eglot-server-programs (list ctxd-modes "ctx" "lsp"))

(dolist (mode ctxd-modes)
  (add-hook (intern (format "%s-hook" mode)) #'eglot-ensure))

(provide 'ctxd)
;;; ctxd.el ends here
