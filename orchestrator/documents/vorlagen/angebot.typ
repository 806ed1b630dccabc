// An offer, or an amendment to one.
#import "stil.typ": *
#import "kopf.typ": close, head
#import "reise.typ": days, glance, scope
#import "preis.typ": bands, payments, price, variants
#import "antwort.typ": reply
#show: letter

#head()
#if data.varianten != () {
  let names = data.varianten.join(", ", last: " und ")
  par[Sie haben die Wahl zwischen den Varianten #names. Wir beschreiben Variante A und stellen danach alle nebeneinander.]
}
#bullets([Das ändert sich], brief.nachtrag)
#if brief.vereinbart != () {
  let (..before, difference) = brief.vereinbart
  section([Gegenüber unserer Vereinbarung], table(
    columns: (1fr, auto),
    align: (left, right),
    stroke: (_, y) => if y == before.len() { (top: hairline) },
    ..before.flatten(), ..difference.map(strong),
  ))
}
#glance()
#days()
#scope()
#if data.varianten != () { variants() } else { price() + bands() + payments() }
#bullets([Zu Ihren Wünschen], brief.antworten)
#bullets([Bitte beachten Sie], data.hinweise + brief.auszuege)
#close(anlage: data.anlage)

#fine-print(
  if data.art == "Angebot" [Informationen vor Vertragsschluss (Art. 250 § 3 EGBGB)] else [Weitere Angaben zur Reise],
  data.angaben,
)
#if data.antwort != none { reply(data.antwort) }
