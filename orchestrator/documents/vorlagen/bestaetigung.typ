// The confirmation of an accepted offer.
#import "stil.typ": *
#import "kopf.typ": close, head
#import "reise.typ": days, glance, scope
#import "preis.typ": costs
#show: letter

#head()
#glance()
#section([Das haben wir vereinbart], rows(data.verlauf))
#days()
#scope()
#bullets([Zu Ihren besonderen Wünschen], brief.antworten)
#costs()
#bullets([Bitte beachten Sie], data.hinweise + brief.auszuege + ("Diese Bestätigung ist keine Rechnung.",))
#close()

// The law wants these to stand out, so they are no fine print.
#section([Ihre Rechte und Ansprechpartner (Art. 250 § 6 EGBGB)], rows(data.rechte, label: strong), whole: 150mm)
#fine-print([Weitere Angaben zur Reise (Art. 250 § 3 EGBGB)], data.angaben)
