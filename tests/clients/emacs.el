;;; emacs.el --- Eglot with editors/emacs/ctxd.el, on the checkout of scripts/try-editors  -*- lexical-binding: t; -*-

(require 'ert)

(defconst checkout default-directory)
(setq eglot-sync-connect t
      eglot-connect-timeout 120
      eglot-confirm-server-edits nil)

(defun visit (file text)
  "Visit FILE as a user would, and put point inside the first TEXT."
  (find-file (expand-file-name file checkout))
  ;; `eglot-ensure' connects after the command that opened the file.
  (run-hooks 'post-command-hook)
  (should (eglot-managed-p))
  (goto-char (point-min))
  (search-forward text)
  (goto-char (1+ (match-beginning 0))))

(defun places (items)
  "Each of the xref ITEMS as FILE:LINE, sorted."
  (sort (mapcar (lambda (item)
                  (let ((location (xref-item-location item)))
                    (format "%s:%d" (file-relative-name (xref-location-group location) checkout)
                            (xref-location-line location))))
                items)
        #'string<))

(defun discard-edits ()
  (dolist (buffer (buffer-list))
    (with-current-buffer buffer
      (when (and buffer-file-name (buffer-modified-p))
        (revert-buffer t t t)
        (eglot--signal-textDocument/didChange)))))

(ert-deftest definition-after-non-ascii-text ()
  (visit "shop/cart.py" "add_tax(10)")
  (xref-find-definitions (xref-backend-identifier-at-point 'eglot))
  (should (equal (buffer-name) "prices.py"))
  (should (looking-at "add_tax(amount)")))

(ert-deftest references ()
  (visit "shop/cart.py" "total(self)")
  (should (equal (places (xref-backend-references 'eglot "total"))
                 '("shop/cart.py:10" "shop/cart.py:5" "tests/test_cart.py:5"))))

(ert-deftest references-in-an-unsaved-buffer ()
  (visit "shop/prices.py" "add_tax")
  (unwind-protect
      (progn
        (save-excursion (goto-char (point-max)) (insert "\nFEE = add_tax(1)\n"))
        (should (member "shop/prices.py:5" (places (xref-backend-references 'eglot "add_tax")))))
    (discard-edits)))

(ert-deftest hover-has-the-documentation-and-the-memory ()
  (visit "shop/cart.py" "add_tax(10)")
  (let (shown)
    (eglot-hover-eldoc-function (lambda (text &rest _) (setq shown text)))
    (with-timeout (120) (while (not shown) (accept-process-output nil 0.05)))
    (should (string-search "that the state takes" shown))
    (should (string-search "after every discount" shown))))

(ert-deftest symbols-of-the-file-and-the-workspace ()
  (visit "shop/cart.py" "Cart")
  (should (member "checkout" (flatten-tree (eglot-imenu))))
  (should (member "shop/prices.py:1" (places (xref-backend-apropos 'eglot "add_tax")))))

(ert-deftest rename-across-files ()
  (visit "shop/prices.py" "add_tax")
  (unwind-protect
      (progn
        (eglot-rename "with_tax")
        (visit "shop/cart.py" "(\"é🛒\", with_tax(10))[1]")
        (should-not (string-search "add_tax" (buffer-string))))
    (discard-edits)))
