"""A rater's answers, in the form in which the page saves them."""

import csv

COLUMNS = "rater,item,metaphor,appropriateness,visual_quality,creativity,prototype,comment,answered_at"


def answer_file(path, study, rater, rate, comment=""):
    """`rate` gives a subject's rating on all its scales, or None to skip it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS.split(","))
        for code, card in study.cards.items():
            if card.rater == rater:
                subject = study.subjects[card.subject]
                rating = rate(subject)
                ratings = [rating] * 3 + [None] if subject.picture else [None] * 3 + [rating]
                writer.writerow([rater, code, subject.sentence, *ratings, comment, "2027-01-02T10:00:00Z"])
    return path
