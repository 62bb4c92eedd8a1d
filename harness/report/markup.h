/* Users' text, written so that it stays text: on a terminal, in XML and HTML, and in Markdown. */
#ifndef REPORT_MARKUP_H
#define REPORT_MARKUP_H

#include <stdio.h>

#include "support/text.h"

/* One line, without the spaces at its end. */
void print_line(FILE *stream, const char *indent, const char *text);

/* Frees the lines. */
void print_lines(FILE *stream, const char *indent, text_list lines);

/* For an element's text, or an attribute's value. */
void put_xml(FILE *stream, const char *text);

/* For the middle of a line, or a table's cell. */
void put_markdown(FILE *stream, const char *text);

/* The same within <code>, where GitHub and GitLab make no links or mentions either. */
void put_markdown_code(FILE *stream, const char *text);

#endif
