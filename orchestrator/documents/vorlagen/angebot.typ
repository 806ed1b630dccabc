// An offer, or an amendment to one.
#import "stil.typ": *
#import "kopf.typ": close, head
#import "reise.typ": days, glance, scope, variant
#import "preis.typ": costs, variants
#import "antwort.typ": reply
#show: letter

#head()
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
#if data.varianten != () {
  section([Sie haben die Wahl], table(
    columns: (30mm, 1fr, 44mm),
    align: (left, left, right),
    stroke: ruled,
    ..for each in data.varianten {
      let price = lines(strong(each.preis), text(8.5pt, muted, each.preisart))
      (text(accent, weight: "semibold", each.name), lines(each.reise, text(9.5pt, alarm(each.offen))), price)
    },
  ))
}
#days()
#scope()
#if data.varianten != () { variants() } else { costs() }
#bullets([Zu Ihren Wünschen], brief.antworten)
#bullets([Bitte beachten Sie], data.hinweise + brief.auszuege)
#close(anlage: data.anlage)

#fine-print(
  if data.art == "Angebot" [Informationen vor Vertragsschluss (Art. 250 § 3 EGBGB)] else [Weitere Angaben zur Reise],
  data.angaben.map(((name, words)) => (name + if name == "Mindestteilnehmerzahl" { variant }, words)),
)
#if data.antwort != none { reply(data.antwort) }
