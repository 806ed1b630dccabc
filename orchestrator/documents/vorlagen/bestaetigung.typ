// The confirmation of an accepted offer.
#import "stil.typ": *
#import "kopf.typ": close, head
#import "reise.typ": days, glance, scope
#import "preis.typ": bands, payments, price
#show: letter

#head()
#glance()
#section([Das haben wir vereinbart], rows(data.verlauf))
#days()
#scope()
#if data.vorgaben != () { section([Ihre besonderen Wünsche], rows(data.vorgaben, width: 1fr)) }
#price()
#bands()
#payments()
#bullets([Bitte beachten Sie], data.hinweise + brief.auszuege + ("Diese Bestätigung ist keine Rechnung.",))
#close()

#fine-print([Ihre Rechte und Ansprechpartner (Art. 250 § 6 EGBGB)], data.rechte)
#fine-print([Weitere Angaben zur Reise (Art. 250 § 3 EGBGB)], data.angaben)
